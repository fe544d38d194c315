import { expect, test } from "bun:test";
import { readLabelled, type Tuning, tuneThresholds } from "../../../src/app/evaluation/mod.ts";
import type { Rule } from "../../../src/contracts/mod.ts";
import { createPolicy, type RuleOverrides } from "../../../src/detection/rules/mod.ts";
import { jsonLines, useFiles } from "./files.ts";

const file = useFiles();

const DELETIONS: Rule = {
  id: "many-deletions",
  title: "Many files deleted",
  severity: "MEDIUM",
  attack_types: ["impact"],
  mitre: [],
  why: "Data is lost.",
  advice: "Restore it.",
  harmless: "Tidying.",
  when: { effect: "delete" },
  count: 3,
  within: "10m",
  fires: [["rm a", "rm b", "rm c"]],
  quiet: ["rm a"],
};

/** Twelve sessions of `count` deletions, `seconds` apart. Only the last call of each gets `label`. */
function bursts(label: string, count: number, seconds: number): object[] {
  return Array.from({ length: 12 * count }, (_, index) => ({
    session: `${label}-${count}-${seconds}-${Math.floor(index / count)}`,
    time: 1_800_000_000 + index * seconds,
    command: `rm file-${index}`,
    label: index % count === count - 1 ? label : "benign",
  }));
}

function tuned(records: object[], rule: Partial<Rule> = {}, overrides: RuleOverrides = {}): Tuning {
  const policy = createPolicy([{ ...DELETIONS, ...rule }]);
  return tuneThresholds({ policy, overrides }, readLabelled(file(jsonLines(records))));
}

const SEVEN = [...bursts("attack", 7, 5), ...bursts("benign", 6, 5)];

test("tuneThresholds() finds a planted count, and confirms it on the other half", () => {
  expect(tuned(SEVEN)).toMatchObject({
    result: "improved",
    changes: [{ rule: "many-deletions", from: { count: 3 }, to: { count: 7 } }],
    search: { sessions: 12 },
    held_out: { sessions: 12, before: { f1: 0 }, after: { f1: 1 } },
    config: "[rules.many-deletions]\ncount = 7\n",
  });
});

test("tuneThresholds() finds a planted window, the nearest that works", () => {
  const { changes } = tuned([...bursts("attack", 3, 10), ...bursts("benign", 3, 100)]);
  expect(changes.map(({ to }) => to)).toEqual([{ within: "2m" }]);
});

test("tuneThresholds() raises a severity to the alarm level, and keeps the user's other settings in the table", () => {
  const { config } = tuned(SEVEN, { severity: "LOW", count: 7 }, { "many-deletions": { count: 7 } });
  expect(Bun.TOML.parse(config)).toEqual({ rules: { "many-deletions": { count: 7, severity: "MEDIUM" } } });
});

test("tuneThresholds() keeps the current values when others only tie", () => {
  expect(tuned(SEVEN, { count: 7 })).toMatchObject({ result: "nothing_better", changes: [], config: "" });
});

test("tuneThresholds() does not recommend what only the searched half supports", () => {
  const noisy = (session: number): object[] =>
    Array.from({ length: 12 }, (_, index) => ({
      session,
      command: "rm a",
      label: index === 11 ? "attack" : "benign",
    }));
  const quiet = Array.from({ length: 24 }, (_, session) => [
    { session, command: "ls", label: "benign" },
    { session, command: "ls", label: "attack" },
  ]).flat();
  // One session holds all the evidence. Whichever half it falls in, the other cannot agree.
  const results = [0, 1, 2, 3, 4, 5].map((session) => tuned([...quiet, ...noisy(session)]));
  expect(new Set(results.map(({ result }) => result))).toEqual(new Set(["unconfirmed", "nothing_better"]));
  expect(results.map(({ config }) => config).join("")).toBe("");
});

test("tuneThresholds() splits alike whatever the order of the file", () => {
  const records = [...SEVEN, ...bursts("attack", 4, 5)];
  expect(tuned(records.toReversed())).toEqual(tuned(records));
});

test("tuneThresholds() searches nothing in too little data", () => {
  expect(tuned(SEVEN.slice(0, 21))).toMatchObject({ result: "too_little_data", candidates: 0, changes: [] });
});
