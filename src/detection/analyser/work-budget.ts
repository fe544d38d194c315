/** Limits the work spent on one event. Work is counted, not timed, so the same input always gives the same effects. */
import type { KnownEffect } from "../../contracts/mod.ts";

/** The part of the analysis state that the budget needs. */
interface Budgeted {
  workBudget: number;
  readonly effects: KnownEffect[];
}

class BudgetExhausted extends Error {}

/** Takes work from the budget, at about one unit for a simple command. Throws when the budget is used up. */
export function spend(state: Budgeted, amount: number): void {
  state.workBudget -= amount;
  if (state.workBudget < 0) throw new BudgetExhausted("more steps than are analysed");
}

/**
 * Runs some analysis on a new budget, and returns whether it finished. Anything that stops it, even a bug of ours,
 * becomes an `opaque` effect: the user must hear of it, and the scan must go on.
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
