/** When the edge may be tried again. This is stored, so that a runner that keeps restarting does not keep retrying. */
import { readMeta, type Store, writeMeta } from "../../../db/mod.ts";
import { backoffMs, isWaiting } from "../../base/http/mod.ts";
import { formatTime } from "../../base/mod.ts";

export interface Backoff {
  /** The number of consecutive failures. */
  failures: number;
  reason: string;
  retry_at: string;
}

export function readBackoff(store: Store): Backoff | undefined {
  const stored = readMeta(store, "edge_backoff");
  return stored ? JSON.parse(stored) : undefined;
}

/** The backoff, if it has not expired yet. */
export function activeBackoff(store: Store): Backoff | undefined {
  const backoff = readBackoff(store);
  return backoff && isWaiting(Date.parse(backoff.retry_at), Date.now()) ? backoff : undefined;
}

/** `retryAfterMs` is the edge's `Retry-After`. */
export function extendBackoff(store: Store, { reason, retryAfterMs }: { reason: string; retryAfterMs: number }): void {
  const failures = (readBackoff(store)?.failures ?? 0) + 1;
  const backoff: Backoff = { failures, reason, retry_at: formatTime(Date.now() + backoffMs(failures, retryAfterMs)) };
  store.write(() => writeMeta(store, "edge_backoff", JSON.stringify(backoff)));
}

export function clearBackoff(store: Store): void {
  if (readBackoff(store)) store.write(() => writeMeta(store, "edge_backoff", ""));
}
