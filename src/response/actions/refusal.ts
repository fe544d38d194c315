import { ProblemError, SecopsError } from "../../base/mod.ts";
import type { Standing } from "./executor.ts";

export function refuse(reason: string): ProblemError {
  return new ProblemError("invalid_request", reason);
}

/** The refusal of a step that makes sense, but that secops has no means to take. */
export class OutOfReach extends ProblemError {
  constructor(
    step: string,
    readonly why: string,
  ) {
    super("invalid_request", `Cannot ${step}: ${why}`);
  }
}

/** Gives what the other folders refuse the code that the gate expects. */
export async function refusing<T>(plan: () => T | Promise<T>): Promise<T> {
  try {
    return await plan();
  } catch (error) {
    throw error instanceof SecopsError && !(error instanceof ProblemError) ? refuse(error.message) : error;
  }
}

export function changed(reason: string): Standing {
  return { state: "changed", reason };
}

/** The gate has looked too, but time has passed since. */
export function requireUnchanged(standing: Standing): Standing["state"] {
  if (standing.state === "changed") throw new ProblemError("invalid_transition", standing.reason);
  return standing.state;
}

/** Turns a lookup's failure into one that an API caller may be shown. */
export function found<T>(lookUp: () => T): T {
  try {
    return lookUp();
  } catch (error) {
    if (!(error instanceof SecopsError) || error instanceof ProblemError) throw error;
    throw new ProblemError("not_found", error.message);
  }
}
