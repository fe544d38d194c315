import { expect, test } from "bun:test";
import { SEVERITIES, UsageError } from "../../../src/base/mod.ts";
import { STATUSES } from "../../../src/contracts/mod.ts";
import { parseCount, parseDeadline, parseTimeFlag, parseWord, parseWords } from "../../../src/interfaces/cli/mod.ts";

const NOW = Date.UTC(2026, 2, 10);

test("a word may be typed in any case and with dashes, and a typo gets a suggestion", () => {
  expect(parseWord("In-Progress", STATUSES, "status")).toBe("in_progress");
  expect(parseWords("high, low", SEVERITIES, "severity")).toEqual(["HIGH", "LOW"]);
  expect(() => parseWord("triagd", STATUSES, "status")).toThrow("Did you mean triaged?");
});

test.each([
  ["24h", "2026-03-09T00:00:00Z"],
  ["7D", "2026-03-03T00:00:00Z"],
  ["2026-03-01", "2026-03-01T00:00:00Z"],
  ["2026-03-01 09:30", "2026-03-01T09:30:00Z"],
  ["2026-03-01t09:30:00.5+02:00", "2026-03-01T07:30:00.500Z"],
])("the time %s is %s", (typed, time) => {
  expect(parseTimeFlag(typed, "--since", NOW)).toBe(Date.parse(time));
});

test.each(["yesterday", "7", "-1d", "2026-02-30", "2026-13-01", "2026-03-01T25:00:00Z"])(
  "%s is not a time",
  (typed) => {
    expect(() => parseTimeFlag(typed, "--since")).toThrow(UsageError);
  },
);

test.each(["-1", "1.5", "1e3", "ten"])("%s is not a count", (typed) => {
  expect(() => parseCount(typed, "--limit")).toThrow(UsageError);
});

test("parseDeadline takes a duration or a date, in the future", () => {
  const now = Date.UTC(2026, 2, 1);
  expect(parseDeadline("30D", "--for", now)).toBe(Date.UTC(2026, 2, 31));
  expect(parseDeadline("2026-04-01", "--until", now)).toBe(Date.UTC(2026, 3, 1));
  for (const typed of ["2026-02-01", "0d", "never", "999999999w"]) {
    expect(() => parseDeadline(typed, "--until", now)).toThrow(`Cannot use "${typed}" for --until`);
  }
});
