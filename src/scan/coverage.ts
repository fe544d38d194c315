/** What scans have read and not understood: records of unknown types, and calls in languages that are not analysed. */
import { readMeta, type Store, writeMeta } from "../../db/mod.ts";
import { counted } from "../base/mod.ts";
import type { Effect, Skip } from "../contracts/mod.ts";
import type { UnknownRecord } from "../runtimes/mod.ts";
import { cleanLocator, cleanName } from "./clean.ts";

/** A file can invent any number of types. Those past this many are counted together. */
const MAX_TYPES = 100;
const OTHER_TYPES = "(others)";

export interface UnknownRecords {
  runtime: string;
  type: string;
  count: number;
  /** One of them looks as if it held a tool call, so the type is also among the skips. */
  holds_call: boolean;
  /** Where the first such record was, or else the first of all. */
  locator: string;
}

export interface Coverage {
  unknown_records: UnknownRecords[];
  unanalysed_calls: { language: string; count: number }[];
}

export function emptyCoverage(): Coverage {
  return { unknown_records: [], unanalysed_calls: [] };
}

export function countUnknownRecord(
  coverage: Coverage,
  { runtime, type, holdsCall }: UnknownRecord,
  locator: string,
): void {
  addUnknownRecords(coverage, {
    runtime,
    type: cleanName(type),
    count: 1,
    holds_call: holdsCall,
    locator: cleanLocator(locator),
  });
}

/** Counts a call once for each language that its effects name. */
export function countUnanalysed(coverage: Coverage, effects: Effect[]): void {
  for (const { kind, class: classes, target } of effects) {
    if (kind === "opaque" && classes?.includes("language")) addUnanalysed(coverage, { language: target, count: 1 });
  }
}

export function addCoverage(total: Coverage, more: Coverage): Coverage {
  for (const records of more.unknown_records) addUnknownRecords(total, records);
  for (const calls of more.unanalysed_calls) addUnanalysed(total, calls);
  return total;
}

/** One skip for each type that seems to hold calls. */
export function unknownCallSkips({ unknown_records }: Coverage): Skip[] {
  return unknown_records
    .filter(({ holds_call }) => holds_call)
    .map(({ type, count, locator }) => ({
      locator,
      reason: `unknown record type "${type}", which seems to hold a tool call (${counted(count, "record")})`,
    }));
}

/** The totals since the transcripts were last read from their start. */
export function readCoverage(store: Store): Coverage {
  const stored = readMeta(store, "coverage");
  return stored === undefined ? emptyCoverage() : JSON.parse(stored);
}

/** Call it inside `store.write`. */
export function addToStoredCoverage(store: Store, more: Coverage): void {
  if (more.unknown_records.length + more.unanalysed_calls.length === 0) return;
  writeMeta(store, "coverage", JSON.stringify(addCoverage(readCoverage(store), more)));
}

/** For when every transcript is about to be read, and counted, again. */
export function resetCoverage(store: Store): void {
  writeMeta(store, "coverage", JSON.stringify(emptyCoverage()));
  writeMeta(store, "unread_records", 0);
}

function addUnknownRecords({ unknown_records: all }: Coverage, records: UnknownRecords): void {
  const find = (type: string): UnknownRecords | undefined =>
    all.find((known) => known.type === type && known.runtime === records.runtime);
  const type = all.length < MAX_TYPES || find(records.type) ? records.type : OTHER_TYPES;
  const known = find(type);
  if (!known) all.push({ ...records, type });
  else if (records.holds_call && !known.holds_call)
    Object.assign(known, records, { type, count: known.count + records.count });
  else known.count += records.count;
}

function addUnanalysed({ unanalysed_calls: all }: Coverage, calls: Coverage["unanalysed_calls"][number]): void {
  const known = all.find(({ language }) => language === calls.language);
  if (known) known.count += calls.count;
  else all.push({ ...calls });
}
