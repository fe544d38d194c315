import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { importAdvisoryBytes } from "../../../src/supply-chain/mod.ts";
import {
  createBudget,
  createJsonStream,
  eachItem,
  fields,
  JsonSyntaxError,
  keepIf,
  prune,
  WHOLE,
} from "../../../src/supply-chain/parsing/mod.ts";
import { download, record, useStores } from "../advisories/fixtures.ts";

const newStore = useStores();

function parse(text: string, shape = WHOLE, size = 3): unknown[] {
  const stream = createJsonStream(shape);
  for (let at = 0; at < text.length; at += size) stream.write(text.slice(at, at + size));
  return stream.end();
}

test("any document, split anywhere, parses as it does in one go", () => {
  const property = fc.property(fc.json({ stringUnit: "grapheme" }), fc.integer({ min: 1, max: 9 }), (text, size) => {
    expect(parse(text, WHOLE, size)).toEqual([JSON.parse(text)]);
  });
  fc.assert(property, { seed: 18, numRuns: 300 });
});

test("comments are passed over, wherever the text is split", () => {
  const text = '/* "*/ /***/ {"a//": /** * / **/ [1, // ]\n "/*",], /*/ */} // end';
  for (let size = 1; size < 9; size++) expect(parse(text, WHOLE, size)).toEqual([{ "a//": [1, "/*"] }]);
});

test("a huge string loses its end, and what follows it is read", () => {
  const [{ a, b }] = parse(JSON.stringify({ a: "é\n".repeat(3e6), b: 1 }), WHOLE, 65_537);
  expect([a.length < 3e6, a.slice(0, 4), b]).toEqual([true, "é\né\n", 1]);
});

test("a record of 600,000 versions is imported", async () => {
  const versions = Array.from({ length: 100_000 }, (_, patch) => `1.0.${patch}`);
  const affected = [..."abcdef"].map((name) => ({ package: { ecosystem: "npm", name }, versions }));
  const result = await importAdvisoryBytes(newStore(), download(JSON.stringify(record("A-1", { affected }))));
  expect([result.records.added, result.problems]).toEqual([1, []]);
});

test.each([
  "1 /",
  "1 /*",
  '"\\x"',
  '"\n"',
  "01",
  "",
  "{",
  '{"a"}',
  '{"a":}',
  "[1 2]",
  "[,]",
  "[}",
  "]",
  "{1:2}",
  '"a',
  "[tru]",
  "1,2",
])("%p is refused", (text) => {
  expect(() => parse(text)).toThrow(JsonSyntaxError);
});

test("a shape keeps the same parts of a stream as of a parsed value", () => {
  const shape = fields("a", { list: eachItem(keepIf(fields("b"), (_, index) => index !== 1)) });
  const value = { a: { deep: 1 }, other: [1], list: [{ b: 1, c: 2 }, { b: 2 }, { b: 3 }] };
  const kept = { a: {}, list: [{ b: 1 }, { b: 3 }] };
  expect([...parse(JSON.stringify(value), shape), prune(value, shape, createBudget())]).toEqual([kept, kept]);
});

const records = ["A-1", "A-2", "A-3"].map((id) => JSON.stringify(record(id, { details: "x ".repeat(300_000) })));

test.each([
  ["an array", `[${records}]`, 3, []],
  ["the API's response", `{"vulns": [${records}]}`, 3, []],
  ["records one after another", records.join(""), 3, []],
  [
    "lines, one of them cut",
    [records[0], records[1]?.slice(0, -9), records[2]].join("\n"),
    2,
    ["not valid JSON: it is cut short"],
  ],
  ["an array that is cut", `[${records}`.slice(0, -9), 2, ["not valid JSON: it is cut short"]],
  ["a record of tiny values", `{"a": [${"0,".repeat(1e6)}0]}`, 0, ["it has more than 1,000,000 values to keep"]],
])("a large advisory file is imported record by record: %s", async (_, text, added, reasons) => {
  const result = await importAdvisoryBytes(newStore(), download(text));
  expect([result.records.added, result.problems.map(({ reason }) => reason)]).toEqual([added, reasons]);
});
