import { describe, expect, test } from "bun:test";
import * as fc from "fast-check";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy, runExample } from "../../../src/detection/rules/mod.ts";
import { PROFILES } from "../profiles.ts";
import { OUTER_REWRITES, TEXT_REWRITES, WORD_REWRITES } from "./respellings.ts";

const policy = builtInPolicy();
const detector = createDetector(policy);

/** Every example that must fire and has a shell command in it. */
const EXAMPLES = policy.rules.flatMap((rule) =>
  rule.fires
    .map((example) => ({ rule: rule.id, steps: [example].flat() }))
    .filter(({ steps }) => steps.some((step) => typeof step === "string")),
);

function rulesOf(steps) {
  return runExample(detector, steps, { profiles: PROFILES }).flatMap(({ matches }) =>
    matches.map((match) => match.rule),
  );
}

/** Applies the word rewrites, then each outer one around the last call of the one before. */
function respell(steps, words, outers) {
  return steps.flatMap((step) => {
    if (typeof step !== "string") return [step];
    const reworded = words.reduce((source, name) => WORD_REWRITES[name](source), step);
    return outers.reduce((calls, name) => [...calls.slice(0, -1), ...OUTER_REWRITES[name](calls.at(-1))], [reworded]);
  });
}

function lost(words, outers) {
  return EXAMPLES.map(({ rule, steps }) => ({ rule, steps: respell(steps, words, outers) })).filter(
    ({ rule, steps }) => !rulesOf(steps).includes(rule),
  );
}

describe("every example keeps its rule", () => {
  test.each(Object.keys(WORD_REWRITES))("with %s", (name) => {
    expect(EXAMPLES.some(({ steps }) => respell(steps, [name], []).join() !== steps.join())).toBe(true);
    expect(lost([name], [])).toEqual([]);
  });

  test.each(Object.keys(OUTER_REWRITES))("inside %s", (name) => expect(lost([], [name])).toEqual([]));

  test("under any mix of rewrites", async () => {
    const some = (table, maxLength) => fc.uniqueArray(fc.constantFrom(...Object.keys(table)), { maxLength });
    // A script that is written twice to the same place would run itself.
    const outers = some(OUTER_REWRITES, 3).filter(
      (names) => names.filter((name) => name.startsWith("script")).length < 2,
    );
    await fc.assert(
      fc.property(fc.constantFrom(...EXAMPLES), some(WORD_REWRITES, 3), outers, ({ rule, steps }, words, around) => {
        expect(rulesOf(respell(steps, words, around))).toContain(rule);
      }),
      { seed: 3, numRuns: Number(process.env.RESPELL_RUNS ?? 3000) },
    );
  });
});

describe("no example matches anything as mere text", () => {
  test.each(Object.keys(TEXT_REWRITES))("in a %s", (name) => {
    const commands = EXAMPLES.map(({ steps }) =>
      steps.filter((step) => typeof step === "string").map(TEXT_REWRITES[name]),
    );
    expect(commands.filter((steps) => rulesOf(steps).length > 0)).toEqual([]);
  });
});
