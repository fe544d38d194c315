import { afterAll, expect, test } from "bun:test";
import {
  addNote,
  countFindings,
  eventsAround,
  type FindingFilter,
  findingsCsv,
  findSession,
  listFindings,
  setDisposition,
  setStatus,
} from "../../src/findings/mod.ts";
import { useFolders } from "../db/scratch.ts";
import { FindingFixture, ruleMatch } from "./finding-fixture.ts";

const book = new FindingFixture(useFolders()());
afterAll(() => book[Symbol.dispose]());
book.record(
  book.event(0, [ruleMatch("a", "HIGH")], { summary: "tar 100% of it" }),
  book.event(60, [ruleMatch("b", "CRITICAL", { headline: '=HYPERLINK("x");@SUM(1)' })]),
  book.event(120, [ruleMatch("c", "HIGH")]),
  book.event(180, [ruleMatch("d", "LOW")]),
);
const [a = "", b = "", c = "", d = ""] = book.findings().map(({ id }) => id);
setStatus(book.store, [a], { to: "closed", actor: "alice" });
setDisposition(book.store, [b], { to: "true_positive", actor: "alice" });
setDisposition(book.store, [c], { to: "accepted_risk", actor: "alice" });
addNote(book.store, [d], { author: "alice", text: "Ticket 42" });

test.each<[FindingFilter, string]>([
  [{}, "bcad"],
  [{ limit: 2 }, "bc"],
  [{ severities: ["HIGH", "LOW"] }, "cad"],
  [{ severities: [] }, ""],
  [{ statuses: ["closed"] }, "a"],
  [{ dispositions: ["unreviewed"], statuses: ["open"] }, "d"],
  [{ rules: ["a", "b"] }, "ba"],
  [{ needsAttention: true }, "bd"],
  [{ since: Date.UTC(2026, 2, 1, 11) }, "cd"],
  [{ search: "%" }, "a"],
  [{ search: "TICKET" }, "d"],
  [{ session: "SESS" }, "bcad"],
  [{ session: "other" }, ""],
])("the filter %j lists %p", (filter, rules) => {
  expect([...listFindings(book.store, filter)].flatMap((finding) => finding.rules).join("")).toBe(rules);
});

test("the breakdown has every severity", () => {
  expect(countFindings(book.store)).toEqual({ CRITICAL: 1, HIGH: 2, MEDIUM: 0, LOW: 1, INFO: 0 });
});

test("a CSV cell is no formula, wherever a spreadsheet splits it", () => {
  const [, row] = findingsCsv(listFindings(book.store));
  expect(row).toContain(`,"'=HYPERLINK(""x"");'@SUM(1)",`);
});

test("a session is found by its key or a prefix of its ID, with its worst finding", () => {
  expect(findSession(book.store, "main")).toMatchObject({ id: "session-1", findings: 4, severity: "CRITICAL" });
  expect(findSession(book.store, "sess").key).toBe("main");
  expect(() => findSession(book.store, "")).toThrow("Cannot find session");
});

test.each([
  [0, ["step 3"]],
  [1, ["step 2", "step 3", "step 4"]],
  [9, ["tar 100% of it", "step 2", "step 3", "step 4"]],
])("the timeline around a finding has %d events on each side", (context, summaries) => {
  expect([...eventsAround(book.store, c, context)].map(({ summary }) => summary)).toEqual(summaries);
});
