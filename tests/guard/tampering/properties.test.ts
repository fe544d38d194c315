import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { runJq } from "../../../src/detection/analyser/programs/jq-run.ts";
import { runSed } from "../../../src/detection/analyser/programs/sed-run.ts";
import { useFolders } from "../../db/scratch.ts";
import { commandFor, edit, machine, WITH_SETTINGS, write } from "./machine.ts";

const newFolder = useFolders();

test("no settings stop the analysis, whatever their shape", () => {
  const on = machine(newFolder(), WITH_SETTINGS);
  const key = fc.constantFrom(
    ..."hooks PreToolUse command type env matcher timeout toString __proto__ name".split(" "),
  );
  const value = fc.anything({ key, values: [fc.constantFrom(commandFor("codex"), "command", 0, null, true)] });
  const settings = value.map((item) => JSON.stringify({ hooks: { PreToolUse: [item, { hooks: [item] }] }, env: item }));
  fc.assert(
    fc.property(fc.constantFrom(...WITH_SETTINGS), settings, fc.nat(80), (runtime, text, cut) => {
      const file = on.fileOf(runtime);
      const calls = [write(file, text), edit(file, text.slice(cut), text)];
      expect(calls.flatMap((call) => on.effectsOf(call)).filter(({ kind }) => kind === "opaque")).toEqual([]);
      expect(on.guard(write(file, text))).toBeString();
    }),
    { seed: 17, numRuns: 200 },
  );
});

test.each([
  ["2,3d", "a\nd\n"],
  ["/b/,/c/s/^/>/", "a\n>b\n>c\nd\n"],
  ["/[bc]/!d", "b\nc\n"],
  ["s/\\(a\\)\\|d/[\\1&]/;$i x", "[aa]\nb\nc\nx\n[d]\n"],
  ["1d;2d", undefined],
  ["N;d", undefined],
])("sed %s", (script, expected) => {
  expect(runSed(script, "a\nb\nc\nd\n", false)).toBe(expected);
});

test.each([
  ["del(.a[0], .a[1])", { a: [3] }],
  [".a[-1] = 0 | .b.c //= 4", { a: [1, 2, 0], b: { c: 4 } }],
  [".a |= [0] + .", { a: [0, 1, 2, 3] }],
  [".a | length", undefined],
])("jq %s", (filter, expected) => {
  expect(runJq(filter, '{"a":[1,2,3]}')).toBe(expected && `${JSON.stringify(expected, null, 2)}\n`);
});
