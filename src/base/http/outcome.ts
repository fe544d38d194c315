import type { PostResponse } from "./post.ts";
import { RequestError } from "./request.ts";

export type SendOutcome =
  | { kind: "accepted" }
  /** This one message was rejected, and others may still be accepted. */
  | { kind: "refused"; reason: string }
  /** No message can be delivered for now. If the failure is temporary, the same request may work in a moment. */
  | { kind: "failed"; reason: string; retryable: boolean; retryAfterMs: number };

/** What an unsuccessful response means, judging by its status alone. */
export function classifyStatus(
  { status, retryAfterMs }: PostResponse,
  advice: string,
): SendOutcome & { kind: "failed" } {
  const retryable = status === 408 || status === 429 || status >= 500;
  const redirect = status >= 300 && status < 400 ? ", and redirects are not followed" : "";
  return {
    kind: "failed",
    reason: `HTTP ${status}${redirect}${retryable ? "" : `. ${advice}`}`,
    retryable,
    retryAfterMs,
  };
}

/** A request that timed out is not worth repeating at once: it may have arrived, and would take as long again. */
export function classifyError(error: unknown): SendOutcome {
  if (!(error instanceof RequestError)) throw error;
  return { kind: "failed", reason: error.message, retryable: !error.timedOut, retryAfterMs: 0 };
}
