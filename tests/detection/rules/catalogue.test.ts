import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createDetector } from "../../../src/detection/engine/mod.ts";
import { builtInPolicy, failingExamples, runExample } from "../../../src/detection/rules/mod.ts";
import { findUnknownWords } from "../../../src/detection/rules/unknown-words.ts";
import { PROFILES } from "../profiles.ts";

const policy = builtInPolicy();
const TECHNIQUES = join(import.meta.dir, "../../../../shared/data/attack-techniques.csv");

describe("each rule's examples behave as they say", () => {
  for (const rule of policy.rules)
    test(rule.id, () => expect(failingExamples(policy, [rule], { profiles: PROFILES })).toEqual([]));
});

test("an example that misbehaves is reported", () => {
  const [rule] = policy.rules;
  const swapped = { ...rule, fires: ["ls"], quiet: rule.fires.slice(0, 1) };
  expect(failingExamples(policy, [swapped], { profiles: PROFILES }).map(({ expected }) => expected)).toEqual([
    "fires",
    "quiet",
  ]);
});

test("every class and action that a rule names is in the vocabulary", () => {
  expect(policy.rules.flatMap((rule) => findUnknownWords(rule).map(({ word }) => `${rule.id}: ${word}`))).toEqual([]);
});

test("IDs are unique", () => {
  expect(new Set(policy.rules.map(({ id }) => id)).size).toBe(policy.rules.length);
});

test("every headline can be filled in for some example, and none leaves a name unfilled", () => {
  const detector = createDetector(policy);
  for (const rule of policy.rules.filter(({ headline }) => headline)) {
    const matches = rule.fires
      .flatMap((example) => runExample(detector, example, { profiles: PROFILES }))
      .flatMap((step) => step.matches);
    const headlines = matches.filter((match) => match.rule === rule.id).map((match) => match.headline);
    expect([rule.id, headlines.some((headline) => headline !== rule.title)]).toEqual([rule.id, true]);
    expect(headlines.join()).not.toMatch(/\{\w+\}|undefined/);
  }
});

describe.skipIf(!existsSync(TECHNIQUES))("ATT&CK techniques (needs ../shared/data)", () => {
  const current = () => readFileSync(TECHNIQUES, "utf8").match(/^T[\d.]+/gm);
  const seen = policy.rules.flatMap(({ mitre, also_covers = [] }) => [...mitre, ...also_covers]);
  const explained = readFileSync(join(import.meta.dir, "../../../docs/internals/detection.md"), "utf8").match(
    /T\d{4}(?:\.\d{3})?/g,
  );

  test("every ID that we use is a current one", () => {
    expect([...seen, ...explained].filter((id) => !current().includes(id))).toEqual([]);
  });

  test("each is seen by a rule, or docs/internals/detection.md says why not", () => {
    const accounted = (id) =>
      seen.some((other) => other.startsWith(id)) || explained.some((other) => id.startsWith(other));
    expect(current().filter((id) => !accounted(id))).toEqual([]);
  });
});
