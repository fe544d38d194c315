/** What we last saw of a record that the runtime overwrites. It is kept as a cursor, and so commits with its events. */
import type { RecordEvent, SessionRef } from "../../../contracts/mod.ts";
import { shortHash } from "../../shared/records/hash.ts";
import { parseJson } from "../../shared/records/json.ts";
import { emptyBatch } from "../../shared/stream/batch.ts";
import { type Batch, type CursorLookup, SNAPSHOT_CURSOR_PREFIX } from "../../source.ts";
import { OPENCLAW } from "../transcript.ts";

/** The thread of both our snapshot and the configuration audit, so that a change which both show is one finding. */
export const SETTINGS_THREAD = "settings";

export interface Snapshot<T> {
  /** Undefined at first sight, which is the baseline. */
  before: T | undefined;
  /** When a change was made: the time claimed for it, held between the last snapshot and now. */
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

/** The stream of one kind of record in one folder. */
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
