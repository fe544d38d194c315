import { PROBLEM_STATUS, type ProblemCode, ProblemError } from "../base/mod.ts";
import { RetryLaterError } from "./transport.ts";

export type Failure =
  /** This body will never be accepted. */
  | { kind: "refused"; code: ProblemCode }
  /** The token, the workspace or the URL is wrong. The same body may be accepted once that is fixed. */
  | { kind: "denied"; code: ProblemCode }
  /** There was no response, or a temporary error. `seconds` is the server's `Retry-After`. */
  | { kind: "retry"; seconds?: number };

/** What an error from the client means for a sync or a snapshot that waits to be delivered. */
export function failureOf(error: unknown): Failure {
  if (error instanceof RetryLaterError) return { kind: "retry", seconds: error.seconds };
  if (!(error instanceof ProblemError)) return { kind: "retry" };
  const { code, errors } = error;
  const status = PROBLEM_STATUS[code];
  if (status === 429 || status >= 500) return { kind: "retry" };
  const isConfigurationError = [401, 403, 404].includes(status) || errors?.[0]?.path === "Host";
  return { kind: isConfigurationError ? "denied" : "refused", code };
}
