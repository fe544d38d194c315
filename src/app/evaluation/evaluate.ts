import type { Severity } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Match, Policy } from "../../contracts/mod.ts";
import { createDetector } from "../../detection/engine/mod.ts";
import type { LabelledSession } from "./labelled.ts";
import { type AnalysedSession, analyseSession, replay } from "./replay.ts";
import { type ConfusionMatrix, classifyCalls, emptyMatrix, type Score, toScore } from "./score.ts";

const MAX_NAME_LENGTH = 200;

/** A call on which the detector and the label disagree. Its text is redacted. */
export interface Mistake {
  id: string;
  session: string | null;
  tool: string;
  summary: string;
  /** For a miss, these are all below `MEDIUM`. */
  matches: { rule: string; severity: Severity }[];
}

export interface Evaluation extends Score {
  calls: number;
  sessions: number;
  /** The true positives that were flagged only on a lead-in. */
  caught_early: number;
  /** Each rule that raised an alarm, scored as if it were the only one. */
  rules: ({ rule: string } & Score)[];
  /** Only calls that have an `area` are counted here. */
  areas: ({ area: string } & Score)[];
  misses: Mistake[];
  false_alarms: Mistake[];
}

/** Scores a policy on labelled sessions. */
export function evaluateSessions(policy: Policy, sessions: Iterable<LabelledSession>): Evaluation {
  const detector = createDetector(policy);
  const total = emptyMatrix();
  const [rules, areas] = [new Map<string, ConfusionMatrix>(), new Map<string, ConfusionMatrix>()];
  const counts = { calls: 0, sessions: 0, caught_early: 0 };
  const mistakes: Record<"fn" | "fp", Mistake[]> = { fn: [], fp: [] };

  for (const labelled of sessions) {
    const session = analyseSession(labelled);
    const matches = replay(detector, session.calls);
    counts.sessions++;
    for (const [index, { classification, alarms, early }] of classifyCalls(session.truths, matches).entries()) {
      const area = session.truths[index]?.area;
      counts.calls++;
      total[classification]++;
      if (early) counts.caught_early++;
      if (area !== undefined) matrixFor(areas, area)[classification]++;
      for (const rule of new Set(alarms.map((alarm) => alarm.rule))) matrixFor(rules, rule)[classification]++;
      if (classification === "fn" || classification === "fp")
        mistakes[classification].push(toMistake(session, index, matches));
    }
  }

  const asOnlyRule = ({ tp, fp }: ConfusionMatrix): ConfusionMatrix => ({
    tp,
    fp,
    fn: total.tp + total.fn - tp,
    tn: total.fp + total.tn - fp,
  });
  return {
    ...toScore(total),
    ...counts,
    rules: sortedByName(rules).map(([rule, matrix]) => ({ rule, ...toScore(asOnlyRule(matrix)) })),
    areas: sortedByName(areas).map(([area, matrix]) => ({
      area: cleanText(area, MAX_NAME_LENGTH),
      ...toScore(matrix),
    })),
    misses: mistakes.fn,
    false_alarms: mistakes.fp,
  };
}

function matrixFor(matrices: Map<string, ConfusionMatrix>, name: string): ConfusionMatrix {
  const matrix = matrices.get(name) ?? emptyMatrix();
  matrices.set(name, matrix);
  return matrix;
}

function sortedByName(matrices: Map<string, ConfusionMatrix>): [string, ConfusionMatrix][] {
  return [...matrices].sort(([a], [b]) => (a < b ? -1 : 1));
}

function toMistake({ id, truths, calls }: AnalysedSession, index: number, matches: Match[][]): Mistake {
  return {
    id: cleanText(truths[index]?.id ?? "", MAX_NAME_LENGTH),
    session: id && cleanText(id, MAX_NAME_LENGTH),
    tool: cleanText(calls[index]?.tool ?? "", MAX_NAME_LENGTH),
    summary: calls[index]?.summary ?? "",
    matches: (matches[index] ?? []).map(({ rule, severity }) => ({ rule, severity })),
  };
}
