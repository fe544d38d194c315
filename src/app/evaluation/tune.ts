import type { Policy, Rule } from "../../contracts/mod.ts";
import { createDetector } from "../../detection/engine/mod.ts";
import type { LoadedPolicy, RuleOverrides } from "../../detection/rules/mod.ts";
import { LABELS, type LabelledSession } from "./labelled.ts";
import { analyseSession, replay } from "./replay.ts";
import { type ConfusionMatrix, classifyCalls, emptyMatrix, type Score, toScore } from "./score.ts";
import { type Half, type Rows, SessionTable } from "./session-table.ts";
import { changedThresholds, listCandidates, type Thresholds } from "./threshold-candidates.ts";

/** Each half of the sessions needs this many calls of each label. */
export const MIN_CALLS_TO_TUNE = 5;

/** A change must fix this many more calls than it breaks, because a gain of one call may be chance. */
const MIN_GAIN = 2;
const MAX_PASSES = 3;

export interface HalfScores {
  sessions: number;
  before: Score;
  after: Score;
}

export interface Tuning {
  /** `unconfirmed`: the changes help where they were found, and not on the held-out half. */
  result: "improved" | "unconfirmed" | "nothing_better" | "too_little_data";
  /** How many settings were tried. */
  candidates: number;
  search: HalfScores;
  held_out: HalfScores;
  changes: { rule: string; from: Thresholds; to: Thresholds }[];
  /** Tables for `config.toml`; empty unless the result is `improved`. */
  config: string;
}

export interface TuneOptions {
  /** A coarser grid, and one pass. */
  quick?: boolean;
  progress?(fraction: number): void;
}

/** Searches thresholds on one half of the sessions, and scores them on the other. It changes nothing. */
export function tuneThresholds(
  { policy, overrides }: Pick<LoadedPolicy, "policy" | "overrides">,
  sessions: Iterable<LabelledSession>,
  options: TuneOptions = {},
): Tuning {
  using table = new SessionTable();
  for (const session of sessions) table.add(analyseSession(session));
  const { search, heldOut } = table.split();
  const enough = hasEnoughCalls(search) && hasEnoughCalls(heldOut);
  const { tuned, candidates } = enough
    ? searchThresholds(policy, table, search.rows, options)
    : { tuned: policy, candidates: 0 };
  const changes = policy.rules.flatMap((rule, index) => {
    const other = tuned.rules[index] ?? rule;
    const to = changedThresholds(rule, other);
    return Object.keys(to).length > 0 ? [{ rule: rule.id, from: changedThresholds(other, rule), to }] : [];
  });
  const scoreHalf = ({ rows }: Half): HalfScores => ({
    sessions: rows.length,
    before: toScore(countOutcomes(policy, table, rows)),
    after: toScore(countOutcomes(tuned, table, rows)),
  });
  const halves = { search: scoreHalf(search), held_out: scoreHalf(heldOut) };
  const result = enough ? toTuningResult(changes, halves.held_out) : "too_little_data";
  return { result, candidates, ...halves, changes, config: result === "improved" ? toToml(changes, overrides) : "" };
}

function hasEnoughCalls(half: Half): boolean {
  return LABELS.every((label) => half[label] >= MIN_CALLS_TO_TUNE);
}

function toTuningResult(changes: Tuning["changes"], { before, after }: HalfScores): Tuning["result"] {
  if (changes.length === 0) return "nothing_better";
  return after.f1 > before.f1 ? "improved" : "unconfirmed";
}

interface Trial {
  policy: Policy;
  matrix: ConfusionMatrix;
}

/** Counts each policy's outcomes into its matrix. The sessions are loaded once for them all. */
function runTrials(trials: Trial[], table: SessionTable, rows: Rows): void {
  for (const batch of table.batches(rows)) {
    for (const { policy, matrix } of trials) {
      const detector = createDetector(policy);
      for (const { truths, calls } of batch.values()) {
        for (const { classification } of classifyCalls(truths, replay(detector, calls))) matrix[classification]++;
      }
    }
  }
}

function countOutcomes(policy: Policy, table: SessionTable, rows: Rows): ConfusionMatrix {
  const matrix = emptyMatrix();
  runTrials([{ policy, matrix }], table, rows);
  return matrix;
}

function withRule(policy: Policy, rule: Rule): Policy {
  return { ...policy, rules: policy.rules.map((other) => (other.id === rule.id ? rule : other)) };
}

/** Hill climbing: gives one rule at a time its best setting, until a whole pass changes nothing. */
function searchThresholds(
  policy: Policy,
  table: SessionTable,
  rows: Rows,
  { quick = false, progress }: TuneOptions,
): { tuned: Policy; candidates: number } {
  let tuned = policy;
  let candidates = 0;
  const affectedByRule = findAffectedSessions(policy, table, rows);
  let total = countOutcomes(policy, table, rows);
  for (let pass = 0; pass < (quick ? 1 : MAX_PASSES); pass++) {
    const start = tuned;
    for (const [index, rule] of start.rules.entries()) {
      progress?.(index / start.rules.length);
      const affected = affectedByRule.get(rule.id);
      if (!affected) continue;
      const [before, base] = [countOutcomes(tuned, table, affected), total];
      const trials = listCandidates(rule, { quick }).map((candidate) => ({
        policy: withRule(tuned, candidate),
        matrix: emptyMatrix(),
      }));
      runTrials(trials, table, affected);
      candidates += trials.length;
      for (const { policy: trial, matrix: after } of trials) {
        const [newTruePositives, newFalsePositives] = [after.tp - before.tp, after.fp - before.fp];
        const matrix = {
          tp: base.tp + newTruePositives,
          fn: base.fn - newTruePositives,
          fp: base.fp + newFalsePositives,
          tn: base.tn - newFalsePositives,
        };
        // Only a strict gain counts, so a tie goes to the current value, or else to the one nearest it.
        if (newTruePositives - newFalsePositives >= MIN_GAIN && toScore(matrix).f1 > toScore(total).f1)
          [tuned, total] = [trial, matrix];
      }
    }
    if (tuned === start) break;
  }
  return { tuned, candidates };
}

/** For each rule, the sessions that its thresholds can affect: those where it matches with all thresholds removed. */
function findAffectedSessions(policy: Policy, table: SessionTable, rows: Rows): Map<string, Rows> {
  const rules = policy.rules.map(
    (rule): Rule => ({ ...rule, severity: "CRITICAL", count: undefined, within: undefined }),
  );
  const detector = createDetector({ ...policy, rules });
  const affectedByRule = new Map<string, Rows>();
  for (const batch of table.batches(rows)) {
    for (const [row, session] of batch) {
      const matches = replay(detector, session.calls).flat();
      for (const rule of new Set(matches.map((match) => match.rule))) {
        const affected = affectedByRule.get(rule) ?? [];
        affected.push(row);
        affectedByRule.set(rule, affected);
      }
    }
  }
  return affectedByRule;
}

/**
 * TOML allows each table only once, so each table includes the user's existing settings for the rule and replaces
 * theirs.
 */
function toToml(changes: Tuning["changes"], overrides: RuleOverrides): string {
  const tables = changes.map(({ rule, to }) => {
    const settings = Object.entries({ ...overrides[rule], ...to });
    return `[rules.${rule}]\n${settings.map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`).join("")}`;
  });
  return tables.join("\n");
}
