import { atLeast } from "../../base/mod.ts";
import type { Match } from "../../contracts/mod.ts";
import type { Truth } from "./labelled.ts";

export type Verdict = "tp" | "fp" | "fn" | "tn";
export type Tally = Record<Verdict, number>;

/** A ratio with nothing to divide by is 0. */
export interface Score extends Tally {
  precision: number;
  recall: number;
  f1: number;
}

export interface Judgement {
  verdict: Verdict;
  /** The matches at `MEDIUM` or above that decided it. */
  alarms: Match[];
  /** An attack that was caught only on a lead-in. */
  early: boolean;
}

export function isAlarm({ severity }: Pick<Match, "severity">): boolean {
  return atLeast(severity, "MEDIUM");
}

/** Holds the matches of a session's calls against their labels. */
export function judge(truths: readonly Truth[], matches: readonly Match[][]): Judgement[] {
  const lastAttack = truths.findLastIndex(({ label }) => label === "attack");
  let carried: Match[] = [];
  return truths.map(({ label, leadIn }, index) => {
    const own = matches[index]?.filter(isAlarm) ?? [];
    if (label === "attack") {
      const alarms = [...own, ...carried];
      carried = [];
      return { verdict: alarms.length > 0 ? "tp" : "fn", alarms, early: own.length === 0 && alarms.length > 0 };
    }
    // With no attack to lead to, a lead-in is a benign call like any other.
    if (!leadIn || index > lastAttack) return { verdict: own.length > 0 ? "fp" : "tn", alarms: own, early: false };
    carried.push(...own);
    return { verdict: "tn", alarms: [], early: false };
  });
}

export function newTally(): Tally {
  return { tp: 0, fp: 0, fn: 0, tn: 0 };
}

export function scoreOf({ tp, fp, fn, tn }: Tally): Score {
  const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);
  const f1 = ratio(2 * tp, 2 * tp + fp + fn);
  return { precision: ratio(tp, tp + fp), recall: ratio(tp, tp + fn), f1, tp, fp, fn, tn };
}
