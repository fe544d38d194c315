/** Reads `modified_id.csv`, and picks the records that the store lacks. */
import type { Store } from "../../../db/mod.ts";
import { compareText } from "../../base/mod.ts";
import { optionalTime } from "../advisories/mod.ts";

/** The index is written some time after a record's `modified`, so a line may turn up behind the cursor. */
const OVERLAP_MS = 86_400_000;
const LINE = /^([^,]+),(?:[^/]+\/)?(\w[\w.:-]{0,127})$/;

export interface Change {
  time: number;
  id: string;
}

export interface Cursor {
  /** Every line up to this one is stored, or is in `owed`. */
  at: Change;
  /** The records that could not be had, each with when that first happened. */
  owed: Record<string, number>;
}

export function compareChanges(a: Change, b: Change): number {
  return a.time - b.time || compareText(a.id, b.id);
}

interface Changes {
  /** Those past the cursor, the oldest first, and then those behind it. */
  wanted: Change[];
  newest: Change;
  unreadable: number;
}

export function findChanges(store: Store, index: string, { at, owed }: Cursor): Changes {
  const held = store.sqlite.query("SELECT 1 FROM advisories WHERE key = ? AND modified >= ?");
  const changes: Changes = { wanted: [], newest: at, unreadable: 0 };
  for (const [line] of index.matchAll(/\S[^\r\n]*/g)) {
    const [, date, id] = LINE.exec(line.trim()) ?? [];
    const time = optionalTime(date);
    if (time === undefined || id === undefined) {
      changes.unreadable++;
      continue;
    }
    if (compareChanges({ time, id }, changes.newest) > 0) changes.newest = { time, id };
    const isRecentOrFailed = time >= at.time - OVERLAP_MS || Object.hasOwn(owed, id);
    if (isRecentOrFailed && !held.get(id.toUpperCase(), time)) changes.wanted.push({ time, id });
  }
  const isBehind = (change: Change): number => Number(compareChanges(change, at) <= 0);
  changes.wanted.sort((a, b) => isBehind(a) - isBehind(b) || compareChanges(a, b));
  return changes;
}
