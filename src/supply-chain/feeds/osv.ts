/**
 * Keeps OSV up to date. It imports an ecosystem's whole export once, and after that only the records that its index
 * lists as changed. A record that loses its packages, as a withdrawn one may, leaves its ecosystem's folder for
 * `[EMPTY]/`, so that index is read too.
 */
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { writeMeta } from "../../../db/mod.ts";
import { counted, DAY_MS, MIB } from "../../base/mod.ts";
import { importAdvisories, importAdvisoryBytes } from "../advisories/mod.ts";
import {
  download,
  type FeedContext,
  FeedError,
  type FeedResponse,
  getBytes,
  getTextPieces,
  invalidResponse,
  missingFile,
} from "./http.ts";
import {
  type Change,
  type Cursor,
  compareChanges,
  findChanges,
  wantsMovedRecords,
  wantsNewRecords,
} from "./osv-changes.ts";
import { addImport, type FeedOptions, type FeedProgress, newProgress } from "./progress.ts";
import { isDue, readState, saveState } from "./state.ts";

const NO_ECOSYSTEM = "[EMPTY]";
const INTERVAL_MS = 900_000;
const RECORDS_PER_ROUND = 1000;
const ROUND_MS = 60_000;
/** If this many records fail in one round, the source is taken to be broken and the round ends. */
const MAX_FAILED_RECORDS = 20;
const RETRY_PERIOD_MS = 7 * DAY_MS;

export interface OsvOptions extends FeedOptions {
  /** The ecosystems, spelled as OSV spells them. */
  ecosystems: string[];
  /** Refresh even if the last refresh was a moment ago. */
  forceRefresh?: boolean;
  /** The maximum number of records to fetch for each ecosystem. */
  limit?: number;
}

interface Round extends OsvOptions {
  context: FeedContext;
  ecosystem: string;
  progress: FeedProgress;
}

export async function refreshOsv(context: FeedContext, options: OsvOptions): Promise<FeedProgress> {
  const progress = newProgress();
  for (const ecosystem of [...options.ecosystems, NO_ECOSYSTEM]) {
    try {
      await refresh({ ...options, context, ecosystem, progress });
    } catch (error) {
      if (!(error instanceof FeedError)) throw error;
      progress.problems.push({ reason: error.reason, message: error.message });
      if (error.reason === "rate_limited") break;
    }
  }
  return progress;
}

function ecosystemPath({ ecosystem }: Round, file: string): string {
  return [ecosystem, file].map(encodeURIComponent).join("/");
}

async function refresh(round: Round): Promise<void> {
  const { context, ecosystem, progress, forceRefresh, limit = RECORDS_PER_ROUND } = round;
  const { store } = context;
  const feed = { ...context.source, part: ecosystem };
  const state = readState(store, feed);
  if (!forceRefresh && !isDue(state.checkedAt, INTERVAL_MS)) return;
  // The export may lag behind the index by any amount, so the first round compares the whole index with the store.
  const cursor: Cursor = state.cursor ? JSON.parse(state.cursor) : { at: { time: 0, id: "" }, owed: {} };
  const isEcosystem = ecosystem !== NO_ECOSYSTEM;
  if (isEcosystem && !state.cursor) await importExport(round);
  saveState(store, feed, { cursor: JSON.stringify(cursor), checkedAt: null });

  const index = await getIndex(round, state.etag);
  if (!isEcosystem) store.write(() => writeMeta(store, "osv_lacks_withdrawals", Number(index.kind === "missing")));
  if (index.kind !== "body") return saveState(store, feed, { checkedAt: Date.now() });
  const isWanted = isEcosystem ? wantsNewRecords(store, cursor) : wantsMovedRecords(store);
  const { wanted, total, newest, unreadable } = findChanges(index.body, { at: cursor.at, isWanted, limit });
  const deadline = performance.now() + ROUND_MS;
  let [done, failed] = [0, 0];
  function advance(to: Change): void {
    // The cursor stays put if the index is truncated, since its oldest lines are then missing. It also never moves to a
    // future date, which would hide every change until then.
    if (unreadable === 0 && to.time <= Date.now() && compareChanges(to, cursor.at) > 0) cursor.at = to;
  }
  try {
    for (const change of wanted) {
      if (performance.now() > deadline || failed >= MAX_FAILED_RECORDS) break;
      const isStored = await importRecord(round, change.id);
      const since = cursor.owed[change.id] ?? Date.now();
      if (isStored || Date.now() - since > RETRY_PERIOD_MS) delete cursor.owed[change.id];
      else cursor.owed[change.id] = since;
      advance(change);
      done++;
      if (!isStored) failed++;
    }
    if (done === total) advance(newest);
  } finally {
    progress.counts.waiting += total - done;
    const isCurrent = done === total && failed + unreadable === 0;
    const checked = isCurrent ? { etag: index.etag, checkedAt: Date.now() } : { etag: null };
    saveState(store, feed, { cursor: JSON.stringify(cursor), ...checked });
  }
  if (unreadable > 0)
    throw invalidResponse(
      context,
      `${ecosystem}/modified_id.csv has ${counted(unreadable, "line")} not of the form <time>,<id>`,
    );
}

/** A mirror may lack `[EMPTY]/`. A bucket that cannot be listed answers 403 for a file that it lacks, not 404. */
async function getIndex(round: Round, etag: string | null): Promise<FeedResponse<string[]>> {
  const { context, ecosystem } = round;
  const isOptional = ecosystem === NO_ECOSYSTEM;
  try {
    const index = await getTextPieces(context, {
      path: ecosystemPath(round, "modified_id.csv"),
      etag,
      maxBytes: 64 * MIB,
    });
    if (index.kind === "missing" && !isOptional) throw missingFile(context, `${ecosystem}/modified_id.csv`);
    return index;
  } catch (error) {
    const isForbidden = error instanceof FeedError && error.reason === "http_error" && error.status === 403;
    if (isOptional && isForbidden) return { kind: "missing" };
    throw error;
  }
}

/** Downloads to a file beside the store, since an export is too large to hold in memory. */
async function importExport(round: Round): Promise<void> {
  const { context, ecosystem, progress, pause } = round;
  const path = `${context.store.path}-osv.zip`;
  const file = openSync(path, "w", 0o600);
  try {
    const wanted = { path: ecosystemPath(round, "all.zip"), maxBytes: 2048 * MIB };
    const response = await download(context, wanted, (piece) => writeFileSync(file, piece));
    if (response.kind !== "body") throw missingFile(context, `${ecosystem}/all.zip`);
    const imported = await importAdvisories(context.store, [path], { pause });
    const problems = imported.problems.map(({ place, reason }) => ({
      place: place.replace(path, wanted.path),
      reason,
    }));
    if (!addImport(progress, { ...imported, problems }, imported.records))
      throw invalidResponse(context, `${ecosystem}/all.zip holds no record`);
  } finally {
    closeSync(file);
    rmSync(path, { force: true });
  }
}

/** Returns false if only this record failed, so that the others go on. Throws if the whole source is failing. */
async function importRecord(round: Round, id: string): Promise<boolean> {
  const { context, progress, pause } = round;
  const name = ecosystemPath(round, `${id}.json`);
  try {
    const response = await getBytes(context, { path: name, maxBytes: 16 * MIB });
    if (response.kind !== "body") throw missingFile(context, name);
    const imported = await importAdvisoryBytes(context.store, { name, bytes: response.body }, { pause });
    const isStored = addImport(progress, imported, imported.records);
    if (!isStored && imported.failed === 0) throw invalidResponse(context, `${name} holds no record`);
    return isStored;
  } catch (error) {
    if (!(error instanceof FeedError) || ["rate_limited", "timeout", "unreachable"].includes(error.reason)) throw error;
    progress.problems.push({ reason: error.reason, message: error.message });
    return false;
  }
}
