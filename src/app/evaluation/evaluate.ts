import type { Severity } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { Match, Policy } from "../../contracts/mod.ts";
import { createDetector } from "../../detection/engine/mod.ts";
import type { LabelledSession } from "./labelled.ts";
import { type AnalysedSession, analyseSession, replay } from "./replay.ts";
import { judge, newTally, type Score, scoreOf, type Tally } from "./score.ts";

const NAME_LENGTH = 200;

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
  /** For calls that name their area. */
  areas: ({ area: string } & Score)[];
  misses: Mistake[];
  false_alarms: Mistake[];
}

/** Scores a policy on labelled sessions. */
export function evaluateSessions(policy: Policy, sessions: Iterable<LabelledSession>): Evaluation {
  const detector = createDetector(policy);
  const total = newTally();
  const [rules, areas] = [new Map<string, Tally>(), new Map<string, Tally>()];
  const counts = { calls: 0, sessions: 0, caught_early: 0 };
  const mistakes: Record<"fn" | "fp", Mistake[]> = { fn: [], fp: [] };

  for (const labelled of sessions) {
    const session = analyseSession(labelled);
    const matches = replay(detector, session.calls);
    counts.sessions++;
    for (const [index, { verdict, alarms, early }] of judge(session.truths, matches).entries()) {
      const area = session.truths[index]?.area;
      counts.calls++;
      total[verdict]++;
      if (early) counts.caught_early++;
      if (area !== undefined) tallyIn(areas, area)[verdict]++;
      for (const rule of new Set(alarms.map((alarm) => alarm.rule))) tallyIn(rules, rule)[verdict]++;
      if (verdict === "fn" || verdict === "fp") mistakes[verdict].push(mistakeAt(session, index, matches));
    }
  }

  const alone = ({ tp, fp }: Tally): Tally => ({ tp, fp, fn: total.tp + total.fn - tp, tn: total.fp + total.tn - fp });
  return {
    ...scoreOf(total),
    ...counts,
    rules: byName(rules).map(([rule, tally]) => ({ rule, ...scoreOf(alone(tally)) })),
    areas: byName(areas).map(([area, tally]) => ({ area: cleanText(area, NAME_LENGTH), ...scoreOf(tally) })),
    misses: mistakes.fn,
    false_alarms: mistakes.fp,
  };
}

function tallyIn(tallies: Map<string, Tally>, name: string): Tally {
  const tally = tallies.get(name) ?? newTally();
  tallies.set(name, tally);
  return tally;
}

function byName(tallies: Map<string, Tally>): [string, Tally][] {
  return [...tallies].sort(([a], [b]) => (a < b ? -1 : 1));
}

function mistakeAt({ id, truths, calls }: AnalysedSession, index: number, matches: Match[][]): Mistake {
  return {
    id: cleanText(truths[index]?.id ?? "", NAME_LENGTH),
    session: id && cleanText(id, NAME_LENGTH),
    tool: cleanText(calls[index]?.tool ?? "", NAME_LENGTH),
    summary: calls[index]?.summary ?? "",
    matches: (matches[index] ?? []).map(({ rule, severity }) => ({ rule, severity })),
  };
}
