/** When the edge may be tried again. It is stored, so that a runner which keeps restarting does not keep asking. */
import { readMeta, type Store, writeMeta } from "../../db/mod.ts";
import { formatTime } from "../contracts/mod.ts";

const FIRST_MS = 5000;
const LONGEST_MS = 900_000;
const LONGEST_ASKED_MS = 3_600_000;

export interface Backoff {
  /** In a row. */
  failures: number;
  reason: string;
  retry_at: string;
}

export function readBackoff(store: Store): Backoff | undefined {
  const stored = readMeta(store, "edge_backoff");
  return stored ? JSON.parse(stored) : undefined;
}

/** The backoff that has not run out yet. One too far ahead means that the clock was set back. */
export function activeBackoff(store: Store): Backoff | undefined {
  const backoff = readBackoff(store);
  const left = backoff ? Date.parse(backoff.retry_at) - Date.now() : 0;
  return left > 0 && left <= LONGEST_ASKED_MS + LONGEST_MS ? backoff : undefined;
}

/** `askedMs` is the edge's `Retry-After`. The jitter comes on top of it, so that a fleet does not return as one. */
export function backOff(store: Store, { reason, askedMs }: { reason: string; askedMs: number }): void {
  const failures = (readBackoff(store)?.failures ?? 0) + 1;
  const half = Math.min(FIRST_MS * 2 ** (failures - 1), LONGEST_MS) / 2;
  const wait = (Math.min(askedMs, LONGEST_ASKED_MS) || half) + Math.random() * half;
  const backoff: Backoff = { failures, reason, retry_at: formatTime(Date.now() + wait) };
  store.write(() => writeMeta(store, "edge_backoff", JSON.stringify(backoff)));
}

export function clearBackoff(store: Store): void {
  if (readBackoff(store)) store.write(() => writeMeta(store, "edge_backoff", ""));
}
