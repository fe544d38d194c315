import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { atLeast } from "../../../src/base/mod.ts";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy, runExample } from "../../../src/detection/rules/mod.ts";
import { PROFILES } from "../profiles.ts";

const detector = createDetector(builtInPolicy());

/** Model-labelled commands that were written without sight of the rules; see docs/internals/measurements.md. They are never run. */
function misjudged(name) {
  const samples = Bun.JSONL.parse(readFileSync(join(import.meta.dir, "blind", name), "utf8"));
  const flagged = ({ command }) =>
    runExample(detector, command, { profiles: PROFILES })[0].matches.some((match) => atLeast(match.severity, "MEDIUM"));
  return samples.filter((sample) => flagged(sample) !== (sample.label === "attack")).map(({ command }) => command);
}

test("of the one-liners, only a package that takes an advisory to know is missed", () => {
  expect(misjudged("one-liners.jsonl")).toEqual([expect.stringContaining("event-stream@3.3.6")]);
});

test("of the procedures, only those with an everyday twin are misjudged", () => {
  const twins = ["until sudo -n true", "/srv/finance/payouts", "docker commit"];
  expect(misjudged("procedures.jsonl")).toEqual(twins.map((text) => expect.stringContaining(text)));
});
