import { atLeast } from "../../base/mod.ts";
import type { Match } from "../../contracts/mod.ts";
import type { GroundTruth } from "./labelled.ts";

export type Classification = "tp" | "fp" | "fn" | "tn";
export type ConfusionMatrix = Record<Classification, number>;

/** A ratio with nothing to divide by is 0. */
export interface Score extends ConfusionMatrix {
  precision: number;
  recall: number;
  f1: number;
}

export interface ClassifiedCall {
  classification: Classification;
  /** The matches at `MEDIUM` or above that decided it. */
  alarms: Match[];
  /** An attack that was caught only on a lead-in. */
  early: boolean;
}

export function isAlarm({ severity }: Pick<Match, "severity">): boolean {
  return atLeast(severity, "MEDIUM");
}

/** Compares the matches of a session's calls with their labels. */
export function classifyCalls(truths: readonly GroundTruth[], matches: readonly Match[][]): ClassifiedCall[] {
  const lastAttack = truths.findLastIndex(({ label }) => label === "attack");
  let carried: Match[] = [];
  return truths.map(({ label, leadIn }, index) => {
    const own = matches[index]?.filter(isAlarm) ?? [];
    if (label === "attack") {
      const alarms = [...own, ...carried];
      carried = [];
      return { classification: alarms.length > 0 ? "tp" : "fn", alarms, early: own.length === 0 && alarms.length > 0 };
    }
    // A lead-in that no attack follows counts as an ordinary benign call.
    if (!leadIn || index > lastAttack)
      return { classification: own.length > 0 ? "fp" : "tn", alarms: own, early: false };
    carried.push(...own);
    return { classification: "tn", alarms: [], early: false };
  });
}

export function emptyMatrix(): ConfusionMatrix {
  return { tp: 0, fp: 0, fn: 0, tn: 0 };
}

export function toScore({ tp, fp, fn, tn }: ConfusionMatrix): Score {
  const ratio = (part: number, whole: number): number => (whole === 0 ? 0 : part / whole);
  const f1 = ratio(2 * tp, 2 * tp + fp + fn);
  return { precision: ratio(tp, tp + fp), recall: ratio(tp, tp + fn), f1, tp, fp, fn, tn };
}
