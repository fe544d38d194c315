/** Reads OSV's index, `modified_id.csv`, and picks the records that the store lacks or has an older copy of. */
import { and, eq, gte, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { compareText, DAY_MS } from "../../base/mod.ts";
import { optionalTime } from "../advisories/mod.ts";

/** The index is written some time after a record's `modified`, so a new line may be older than the cursor. */
const OVERLAP_MS = DAY_MS;
const LINE = /^([^,]+),(?:[^/]+\/)?(\w[\w.:-]{0,127})$/;

export interface Change {
  time: number;
  id: string;
}

export interface Cursor {
  /** The record of every line up to this one is either stored or listed in `owed`. */
  at: Change;
  /** The records that could not be fetched or read, each with the time of its first failure. */
  owed: Record<string, number>;
  /** The `RATING_VERSION` with which the export was imported. */
  rating?: number;
}

export function compareChanges(a: Change, b: Change): number {
  return a.time - b.time || compareText(a.id, b.id);
}

interface Changes {
  /** The records to fetch: those after the cursor, the oldest first, and then those before it. */
  wanted: Change[];
  newest: Change;
  unreadable: number;
}

export function findChanges(store: Store, index: string, { at, owed }: Cursor): Changes {
  const { advisories } = tables;
  const selectUpToDate = store.db
    .select({ key: advisories.key })
    .from(advisories)
    .where(and(eq(advisories.key, sql.placeholder("key")), gte(advisories.modified, sql.placeholder("time"))))
    .prepare();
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
    if (isRecentOrFailed && !selectUpToDate.get({ key: id.toUpperCase(), time })) changes.wanted.push({ time, id });
  }
  const isBeforeCursor = (change: Change): number => Number(compareChanges(change, at) <= 0);
  changes.wanted.sort((a, b) => isBeforeCursor(a) - isBeforeCursor(b) || compareChanges(a, b));
  return changes;
}
