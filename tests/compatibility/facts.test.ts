import { expect, test } from "bun:test";
import { brokenFacts, Facts, type Lines } from "../../scripts/compatibility/facts.ts";
import { shapeOf } from "../../scripts/compatibility/shape.ts";

function factsOf(lines: Lines): Facts {
  const facts = new Facts();
  facts.add("subject", lines);
  return facts;
}

/** The earlier facts go through their file's form, as a recording does. */
function broken(before: Lines, now: Lines): string[] {
  return brokenFacts(Facts.parse(factsOf(before).toString()), factsOf(now));
}

test.each([
  ["a new key", { a: [{ b: 1 }] }, { a: [{ b: 2, c: 3 }], d: 4 }],
  ["items in a list that was empty", { a: [] }, { a: ["b"] }],
  ["other IDs as a map's keys", { a: { "OCF-1": 1 } }, { a: { "OCF-2": 1 } }],
])("JSON may have %s", (_, before, now) => {
  expect(broken(shapeOf(before), shapeOf(now))).toEqual([]);
});

test.each([
  [{ a: [{ b: 1 }] }, { a: [{ c: 1 }] }, "subject: $.a[]: lost b:number, and gained c:number"],
  [{ a: 1 }, { a: "1" }, "subject: $: lost a:number, and gained a:string"],
  [[{ a: "" }], [{ a: "" }, { a: null }], "subject: $[]: lost a:string, and gained a:null|string"],
  [{ a: ["b"] }, { a: [] }, "subject: $: lost a:[string], and gained a:list"],
  [{ a: { b: 1 } }, { a: null }, "subject: $.a: is gone"],
])("%j may not become %j", (before, now, message) => {
  expect(broken(shapeOf(before), shapeOf(now))).toContain(message);
});

test.each([
  [{ "body requires": ["a"] }, { "body requires": ["a", "b"] }],
  [{ "body requires": [] }, { "body requires": ["a"] }],
  [{ "state allows": ["a", "b"] }, { "state allows": ["a"] }],
  [{ "limit max": [100] }, { "limit max": [50] }],
  [{ response: ["a:string"] }, { response: ["a?:string"] }],
])("%j is broken by %j, and not the other way round", (loose, tight) => {
  expect(broken(loose, tight)).toHaveLength(1);
  expect(broken(tight, loose)).toEqual([]);
});

test("subjects that share a block are each held", () => {
  const recorded = Facts.parse("subject\nother\n  exit: 0\n");
  expect(brokenFacts(recorded, factsOf({ exit: [0] }))).toEqual(["other: is gone"]);
});
