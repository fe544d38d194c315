import { expect, test } from "bun:test";
import { newId, onlyMatch, parseIdPrefix, requireIdPrefix } from "../../src/base/ids/mod.ts";

test.each([
  ["finding", " ocf_3f2a ", "OCF-3F2A"],
  ["finding", "3F2A", "OCF-3F2A"],
  ["finding", "finding:svc:OCF-3F2A", "OCF-3F2A"],
  ["action", "remediation_action:svc:act-1", "ACT-1"],
  ["action", "ac", "ACT-AC"],
  ["case", "ca5e", "CASE-CA5E"],
  ["finding", "case:svc:CASE-1", undefined],
  ["finding", "OCF-", undefined],
  ["model result", "MOD-%", undefined],
])("a %s typed as %j starts with %s", (kind, typed, start) => {
  expect(parseIdPrefix(kind, typed)).toBe(start);
});

test("a new ID reads back as itself", () => {
  const id = newId("case");
  expect(id).toMatch(/^CASE-[\dA-F]{16}$/);
  expect(requireIdPrefix("case", id.toLowerCase())).toBe(id);
});

test("none or several matches are not found, and the error lists the several", () => {
  const matches = [..."abcdefg"].map((id) => ({ id }));
  expect(onlyMatch("case", "a", matches.slice(0, 1))).toEqual({ id: "a" });
  expect(() => onlyMatch("case", "z", [])).toThrow('Cannot find case "z": no ID starts that way');
  expect(() => onlyMatch("case", "x", matches)).toThrow('Cannot tell which case "x" means: a, b, c, d, e, …');
});

test("a secret that is typed as an ID is not repeated", () => {
  const secret = `ghp_${"aB3dE6gH9".repeat(4)}`;
  expect(() => requireIdPrefix("finding", secret)).toThrow(/^Cannot find finding "(?!.*aB3dE6gH9)/);
});
