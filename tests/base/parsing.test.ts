import { expect, test } from "bun:test";
import * as fc from "fast-check";
import {
  createBudget,
  createJsonStream,
  eachItem,
  fields,
  JsonSyntaxError,
  keepIf,
  prune,
  WHOLE,
} from "../../src/base/parsing/mod.ts";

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
