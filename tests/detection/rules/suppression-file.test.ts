import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { visible } from "../../../src/base/mod.ts";
import {
  readSuppressions,
  suppressionsPath,
  writeSuppressions,
} from "../../../src/detection/rules/suppression-file.ts";
import { useFolders } from "../../db/scratch.ts";

const newFolder = useFolders();

test("any text from telemetry comes back as it was, and nothing in the file is hidden from a reader", async () => {
  const folder = newFolder();
  const awkward = fc.constantFrom(
    "null",
    "true",
    "~",
    "1e3",
    "a: b",
    " #",
    "\\u{41}",
    "\u{e0001}",
    '"',
    "\\",
    "\n- id",
  );
  const text = fc.string({
    unit: fc.oneof(awkward, fc.string({ unit: "binary", minLength: 1 })),
    minLength: 1,
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(text, text, async (target, call) => {
      const fixed = {
        id: "SUP-1",
        rule: "rule",
        effect: "read",
        reason: "Why",
        until: "2030-01-01T00:00:00Z",
      } as const;
      const entry = { ...fixed, target, call, sources: [call] };
      writeSuppressions(folder, [entry]);
      expect(readSuppressions(folder)).toEqual([entry]);
      const lines = readFileSync(suppressionsPath(folder), "utf8").split("\n");
      expect(lines.map(visible)).toEqual(lines);
    }),
  );
});
