import { ProblemError, SecopsError } from "../../contracts/mod.ts";

export function refuse(reason: string): ProblemError {
  return new ProblemError("invalid_request", reason);
}

/** Gives what the other folders refuse the code that the gate expects. */
export async function refusing<T>(plan: () => T | Promise<T>): Promise<T> {
  try {
    return await plan();
  } catch (error) {
    throw error instanceof SecopsError && !(error instanceof ProblemError) ? refuse(error.message) : error;
  }
}
