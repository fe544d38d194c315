import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { explainTooManyValues, JsonShortener, shortenIfLarge } from "../../src/base/large-json/mod.ts";
import { CUT_MARK } from "../../src/base/mod.ts";

const BUDGET = 64 * 1024;
const CALL = { type: "tool_use", input: { command: "rm -rf build" } };

function shorten(text: string, { step = Number.POSITIVE_INFINITY, ...options } = {}) {
  const shortener = new JsonShortener({ budget: BUDGET, ...options });
  const bytes = Buffer.from(text);
  for (let at = 0; at < bytes.length; at += step) shortener.push(bytes.subarray(at, at + step));
  return { text: new TextDecoder("utf-8", { fatal: true }).decode(shortener.bytes), isCut: shortener.isCut };
}

test("what fits is copied exactly", () => {
  const property = fc.property(
    fc.jsonValue({ stringUnit: "grapheme" }),
    fc.integer({ min: 1, max: 9 }),
    (value, step) => {
      const text = JSON.stringify(value, null, 1);
      expect(shorten(text, { step, budget: 2 ** 24 })).toEqual({ text, isCut: false });
    },
  );
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a long string keeps its ends and stays valid, wherever its cuts and the chunks' ends fall", () => {
  const unit = fc.array(fc.constantFrom("a", " ", "é", "🙂", "\\", '"', "\n", "\u0001"), {
    minLength: 1,
    maxLength: 7,
  });
  const property = fc.property(unit, fc.integer({ min: 500, max: 9000 }), (parts, step) => {
    const text = JSON.stringify({ text: `start ${parts.join("").repeat(600_000 / parts.length)} end`, after: 1 });
    const result = shorten(text, { step });
    expect(result).toEqual({ ...shorten(text), isCut: true });
    expect(result.text.length).toBeLessThan(BUDGET);
    expect(JSON.parse(result.text)).toEqual({
      text: expect.stringMatching(/^start .*\[cut by secops\].* end$/s),
      after: 1,
    });
  });
  fc.assert(property, { seed: 1, numRuns: 20 });
});

const tree = (depth: number): unknown => (depth === 0 ? 0 : [tree(depth - 1), tree(depth - 1)]);
const keys = (prefix: string) => Object.fromEntries(Array.from({ length: 20_000 }, (_, at) => [`${prefix}${at}`, 0]));

test.each([
  ["tiny items", JSON.stringify([...Array(20_000).fill({}), CALL, ...Array(20_000).fill({})])],
  ["tiny keys", JSON.stringify({ ...keys("a"), ...CALL, ...keys("b") })],
  ["long strings", JSON.stringify([...Array(50).fill({ text: "x ".repeat(20_000) }), CALL, 0])],
  ["a bushy tree", JSON.stringify([tree(15), CALL, tree(15)])],
  ["deep nesting", `[${"[".repeat(50_000)}"]"${"]".repeat(50_000)},${JSON.stringify(CALL)}]`],
])("%s do not hide a call", (_, text) => {
  const result = shorten(text);
  expect(result.isCut).toBe(true);
  expect(result.text.length).toBeLessThan(2 * BUDGET);
  expect(JSON.stringify(JSON.parse(result.text))).toContain('"input":{"command":"rm -rf build"}');
  expect(result.text).toContain(CUT_MARK);
});

test("an image or white space is left out without a word, and text that poses as an image is not", () => {
  const image = "iVBORw0KGgo+/".repeat(100_000);
  for (const value of [{ data: image }, { url: `data:image/png;base64,${image}` }]) {
    const { text, isCut } = shorten(`${" ".repeat(100_000)}${JSON.stringify(value)}`);
    expect([isCut, text.length < 2000, Object.keys(JSON.parse(text))]).toEqual([false, true, Object.keys(value)]);
  }
  for (const value of [
    { command: image },
    { data: `${image} hidden words ${image}` },
    { url: `data:text/plain;base64,${image}` },
  ]) {
    expect(shorten(JSON.stringify(value)).isCut).toBe(true);
  }
});

test("only text over the limits is shortened or refused", async () => {
  const chunks = [Buffer.from(`{"a":${" ".repeat(1000)}`), Buffer.from("1}")];
  expect((await shortenIfLarge(chunks))?.bytes).toEqual(Buffer.concat(chunks));
  expect((await shortenIfLarge(chunks, { wholeBytes: 1006 }))?.bytes.length).toBeLessThan(300);
  expect(await shortenIfLarge(chunks, { maxBytes: 1006 })).toBeUndefined();
  expect(explainTooManyValues("{},".repeat(500_000))).toBeUndefined();
  expect(explainTooManyValues("{},".repeat(500_001))).toContain("more than a million");
});

test("a cut does not split an escaped surrogate pair", () => {
  for (let shift = 0; shift < 12; shift++) {
    const padding = " ".repeat(shift);
    const { text } = shorten(`"${padding}${"\\ud83d\\ude42".repeat(10_000)}${padding}"`);
    expect(JSON.parse(text).isWellFormed()).toBe(true);
  }
});

test("text anywhere in what looks like an image makes its cut a reported one", () => {
  const image = "QUJD".repeat(400_000);
  expect(shorten(`{"data":"${image}"}`).isCut).toBe(false);
  for (let at = 0; at <= image.length; at += 200_000)
    expect(shorten(`{"data":"${image.slice(0, at)} ${image.slice(at)}"}`).isCut).toBe(true);
});
