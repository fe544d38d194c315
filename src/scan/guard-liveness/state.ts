/** What scans remember of the guard's liveness. It is stored as JSON, so its field names cannot change. */
import { readMeta, type Store, writeMeta } from "../../../db/mod.ts";

/** A stretch of time in which the guard did not judge a runtime's calls. */
export interface Outage {
  /** The times of its first and its latest sign. */
  from: number;
  to: number;
  /** How many calls are known to have run unjudged. */
  calls: number;
  /** The agent's latest error about the hook, redacted. */
  error?: string;
  /** The sessions that have had a sign, with the time of their latest, the most recent last. */
  sessions: [session: string, time: number][];
}

export interface RuntimeState {
  /** The latest outage on this machine. */
  outage?: Outage;
  /** The latest in transcripts that no recorded installation covers. */
  otherOutage?: Outage;
  /** The oldest file of the record of judged calls, to notice when it is removed. */
  oldestFile?: string;
  /** The record is complete only from this time. */
  completeFrom?: number;
}

export interface LivenessState {
  /** The last event that was searched for hook errors, and the last revision of a session that was compared. */
  seq: number;
  revision: number;
  runtimes: Record<string, RuntimeState>;
}

export function readState(store: Store): LivenessState {
  const text = readMeta(store, "guard_liveness");
  return text ? JSON.parse(text) : { seq: 0, revision: 0, runtimes: {} };
}

export function saveState(store: Store, state: LivenessState): void {
  const text = JSON.stringify(state);
  if (text !== readMeta(store, "guard_liveness")) store.write(() => writeMeta(store, "guard_liveness", text));
}
