/** The bound on one event's analysis. Work is counted, not timed, so the same input always gives the same effects. */
import type { KnownEffect } from "../../contracts/mod.ts";

/** The part of an analysis that is metered. */
interface Budgeted {
  workBudget: number;
  readonly effects: KnownEffect[];
}

class BudgetExhausted extends Error {}

/** Pays for some work, at about one unit for a simple command. Ends the analysis when nothing is left. */
export function spend(state: Budgeted, amount: number): void {
  state.workBudget -= amount;
  if (state.workBudget < 0) throw new BudgetExhausted("more steps than are analysed");
}

/**
 * Runs some analysis on a fresh supply of fuel, and says whether it got to its end. Whatever stops it, a fault of
 * ours included, becomes an effect: it must be seen, and it must not stop the scan.
 */
export function withBudget(state: Budgeted, budget: number, work: () => void): boolean {
  state.workBudget = budget;
  try {
    work();
    return true;
  } catch (error) {
    const target = error instanceof BudgetExhausted ? error.message : "a command that the analysis could not follow";
    state.effects.push({ kind: "opaque", target, class: ["limit"] });
    return false;
  }
}
