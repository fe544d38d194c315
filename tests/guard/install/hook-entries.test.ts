import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { addHooks, removeHooks } from "../../../src/guard/install/hook-entries.ts";

const isOurs = ({ command }) => typeof command === "string" && command.startsWith("secops guard");
const group = (command) => ({ matcher: "*", hooks: [{ type: "command", command }] });
const THEIRS = JSON.stringify(group("lint"));

function add(text, { mode = "block", original = undefined, required = {} } = {}) {
  const entry = group(`secops guard --mode ${mode}`);
  return addHooks(text, { entries: { Before: entry, After: entry }, required }, { isOurs, original });
}

function undo({ text, original }, required = {}) {
  return removeHooks(text, required, { isOurs, original }).text;
}

const parse = (text) => Bun.JSONC.parse(text) as { hooks: Record<string, unknown[]> };

test.each([
  undefined,
  "",
  "\n",
  "// nothing yet\n",
  "{}",
  "{ }\n",
  "{\r\n}\r\n",
  "{ // later\n}",
  "{ /* later */ }",
  '{"model":"a"}',
  '{\n\t"model": "a" // the best\n\t// more\n}\n',
  '{\r\n    "model": "a",\r\n}\r\n',
  '{"hooks":{}}',
  '{\n  "hooks": {\n    "Before": [ ]\n  },\n  "z": 1\n}\n',
  `{"hooks":{"Before":[${THEIRS} /* mine */]}}`,
  `{"hooks":{"Before":[${THEIRS} // mine\n]}}`,
  `{"hooks":{"Stop":[]}, "hooks":{"After":[${THEIRS},],}}`,
])("adding, changing and removing the hooks gives back %j", (text) => {
  for (const required of [{}, { version: 1 }]) {
    const first = add(text, { required });
    expect(parse(first.text)).toMatchObject(required);
    expect(parse(first.text).hooks.Before?.at(-1)).toEqual(group("secops guard --mode block"));
    expect(add(first.text, { original: first.original, required })).toMatchObject({ text: first.text, changes: [] });
    const second = add(first.text, { mode: "ask", original: first.original, required });
    expect(second.text).toBe(first.text?.replaceAll("block", "ask"));
    expect(undo(second, required)).toBe(text);
  }
});

test("any settings in any layout come back byte for byte", () => {
  const list = fc.array(fc.constant(group("lint")), { maxLength: 2 });
  const hooks = fc.dictionary(fc.constantFrom("Before", "After", "Stop"), list);
  const settings = fc.record({ a: fc.jsonValue({ maxDepth: 1 }), hooks, z: fc.string() }, { requiredKeys: [] });
  const gaps = fc.array(fc.constantFrom("", " ", "\n", "\r\n\t", " // c\n", "/* , */"), { minLength: 1 });
  const roundTrip = fc.property(settings, gaps, (value, spacing) => {
    let count = 0;
    const gap = () => spacing[count++ % spacing.length];
    const text = JSON.stringify(value).replace(/"(?:[^"\\]|\\.)*"|[{}[\],]/g, (token) => token + gap());
    const added = add(text);
    expect(parse(added.text).hooks.After).toEqual([...(value.hooks?.After ?? []), group("secops guard --mode block")]);
    expect(undo(added)).toBe(text);
  });
  fc.assert(roundTrip, { seed: 17, numRuns: 300 });
});

test("new lines follow the file's indentation and line ends", () => {
  const { text } = add('{\r\n\t"model": "a"\r\n}\r\n');
  expect(text).toBe(`${JSON.stringify(parse(text), null, "\t")}\n`.replaceAll("\n", "\r\n"));
});

test("hand-made hooks are replaced without duplicates, and their neighbours and comments stay", () => {
  const { text } = add(`{"hooks": {
    "Before": [{"matcher": "Bash", "hooks": [{"command": "secops guard"}, {"command": "lint"}]}],
    "After": [{ // results
      "hooks": [{"command": "secops guard"}]}, ${THEIRS}, { // again
      "hooks": [{"command": "secops guard"}]}],
    "Stop": [{"hooks": [{"command": "secops guard"}]}]}}`);
  expect(parse(text).hooks).toEqual({
    Before: [{ matcher: "Bash", hooks: [{ command: "lint" }] }, group("secops guard --mode block")],
    After: [group("secops guard --mode block"), group("lint")],
  });
  expect(text?.match(/\/\/ \w+/g)).toEqual(["// results", "// again"]);
});

test("what the user has added since stays, with the keys that it needs", () => {
  const { text, original } = add(undefined, { required: { version: 1 } });
  const edited = text?.replace('"Before": [', `"Before": [${THEIRS},`);
  for (const record of [original, undefined]) {
    const left = undo({ text: edited, original: record }, { version: 1 });
    expect<unknown>(parse(left)).toEqual({ version: 1, hooks: { Before: [group("lint")] } });
  }
});

test("without a record, a file that holds only our hooks goes, and any other is restored", () => {
  const required = { version: 1 };
  expect(undo({ text: add(undefined, { required }).text, original: undefined }, required)).toBeUndefined();
  expect(undo({ text: add('{\n  "a": 1\n}\n').text, original: undefined })).toBe('{\n  "a": 1\n}\n');
  expect(undo({ text: "{}", original: undefined })).toBe("{}");
});

test.each([
  ['{\n"a": 1\n"b": 2}', "line 3: comma expected"],
  ["[]", "its top level is not an object"],
  ['{"hooks": []}', "hooks is not an object"],
  ['{"hooks": {"Before": {}}}', "hooks.Before is not a list"],
])("%j is refused", (text, message) => {
  expect(() => add(text)).toThrow(message);
});
