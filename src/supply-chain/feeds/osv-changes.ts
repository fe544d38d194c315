/** Reads OSV's index, `modified_id.csv`, and picks the records that the store lacks or has an older copy of. */
import { and, eq, exists, gte, isNotNull, isNull, lt, or, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { countStep } from "../../base/memory/mod.ts";
import { compareText, DAY_MS } from "../../base/mod.ts";
import { optionalTime } from "../advisories/mod.ts";

const { advisories, advisoryPackages } = tables;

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
}

export function compareChanges(a: Change, b: Change): number {
  return a.time - b.time || compareText(a.id, b.id);
}

interface Changes {
  /** The first of the records to fetch: those after the cursor, the oldest first, and then those before it. */
  wanted: Change[];
  /** How many there are to fetch in all. */
  total: number;
  newest: Change;
  unreadable: number;
}

/** Whether to fetch the record of a line in the index. */
export type IsWanted = (change: Change) => boolean;

/** For an ecosystem's folder: the recent and failed records that the store lacks or has an older copy of. */
export function wantsNewRecords(store: Store, { at, owed }: Cursor): IsWanted {
  const selectUpToDate = store.db
    .select({ key: advisories.key })
    .from(advisories)
    .where(and(eq(advisories.key, sql.placeholder("key")), gte(advisories.modified, sql.placeholder("time"))))
    .prepare();
  return ({ time, id }) =>
    (time >= at.time - OVERLAP_MS || Object.hasOwn(owed, id)) && !selectUpToDate.get({ key: id.toUpperCase(), time });
}

/**
 * For the folder of records with no ecosystem: those that the store has an older copy of. The cursor does not limit
 * them, since an old export can be imported at any time.
 */
export function wantsMovedRecords({ db }: Store): IsWanted {
  const { key, modified, withdrawn } = advisories;
  const time = sql.placeholder("time");
  const packages = db
    .select({ name: advisoryPackages.name })
    .from(advisoryPackages)
    .where(and(eq(advisoryPackages.advisory, key), isNotNull(advisoryPackages.affected)));
  // Some databases withdraw a record without changing its `modified`.
  const isStillActive = and(eq(modified, time), isNull(withdrawn), exists(packages));
  const selectOutdated = db
    .select({ key })
    .from(advisories)
    .where(and(eq(key, sql.placeholder("key")), or(lt(modified, time), isStillActive)))
    .prepare();
  return (change) => selectOutdated.get({ key: change.id.toUpperCase(), time: change.time }) !== undefined;
}

export function findChanges(
  index: readonly string[],
  { at, isWanted, limit }: { at: Change; isWanted: IsWanted; limit: number },
): Changes {
  const changes: Changes = { wanted: [], total: 0, newest: at, unreadable: 0 };
  const isBeforeCursor = (change: Change): number => Number(compareChanges(change, at) <= 0);
  function keepFirst(): void {
    changes.wanted.sort((a, b) => isBeforeCursor(a) - isBeforeCursor(b) || compareChanges(a, b)).splice(limit);
  }
  for (const [line] of index.values().flatMap((piece) => piece.matchAll(/\S[^\r\n]*/g))) {
    countStep();
    const [, date, id] = LINE.exec(line.trim()) ?? [];
    const time = optionalTime(date);
    if (time === undefined || id === undefined) {
      changes.unreadable++;
      continue;
    }
    if (compareChanges({ time, id }, changes.newest) > 0) changes.newest = { time, id };
    if (!isWanted({ time, id })) continue;
    changes.total++;
    if (changes.wanted.push({ time, id }) > 2 * limit) keepFirst();
  }
  keepFirst();
  return changes;
}
