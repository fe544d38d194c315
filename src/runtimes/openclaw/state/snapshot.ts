/**
 * What we last saw of a record that OpenClaw overwrites. It is stored as a cursor, so it is committed with its events.
 */
import { parseJson } from "../../../base/mod.ts";
import type { RecordEvent, SessionRef } from "../../../contracts/mod.ts";
import { shortHash } from "../../shared/records/hash.ts";
import { emptyBatch } from "../../shared/stream/batch.ts";
import { type Batch, type CursorLookup, SNAPSHOT_CURSOR_PREFIX } from "../../source.ts";
import { OPENCLAW } from "../runtime-name.ts";

/** Shared by our snapshot and the configuration audit, so that a change which both show becomes one finding. */
export const SETTINGS_THREAD = "settings";

export interface Snapshot<T> {
  /** Undefined on the first scan, which only records a baseline. */
  before: T | undefined;
  /** When a change was made: the time that is claimed for it, limited to between the last snapshot and now. */
  clampTime(claimed: number | undefined): number;
  /** The batch that stores these events with the new state. It is empty when nothing has changed. */
  replace(state: T, events: RecordEvent[]): Batch;
}

interface Stored<T> {
  time: number;
  state: T;
}

export function openSnapshot<T>(cursors: CursorLookup, name: string): Snapshot<T> {
  const cursor = cursors(name);
  const stored = cursor?.startsWith(SNAPSHOT_CURSOR_PREFIX)
    ? (parseJson(cursor.slice(SNAPSHOT_CURSOR_PREFIX.length)) as Stored<T>)
    : undefined;
  const now = Date.now();
  return {
    before: stored?.state,
    clampTime: (claimed = now) => Math.min(Math.max(Math.trunc(claimed), stored?.time ?? 0), now),
    replace(state, events) {
      const batch = { ...emptyBatch(), events };
      const isSame = events.length === 0 && JSON.stringify(state) === JSON.stringify(stored?.state);
      if (!isSame)
        batch.cursors.set(name, SNAPSHOT_CURSOR_PREFIX + JSON.stringify({ time: now, state } satisfies Stored<T>));
      return batch;
    },
  };
}

/** The thread for one kind of record in one folder. */
export function recordThread(kind: string, folder: string): SessionRef {
  return { runtime: OPENCLAW, id: null, thread: `${kind} ${folder}` };
}

/** A record whose key is made of `identity`, which must hold no secret. */
export function recordEvent(
  session: SessionRef,
  identity: unknown[],
  record: Pick<RecordEvent, "time" | "locator" | "tool" | "text" | "actions" | "mends">,
): RecordEvent {
  return { kind: "record", session, key: shortHash(JSON.stringify([session.thread, ...identity])), ...record };
}
