/** Keeps OSV current: an ecosystem's whole export once, and from then on the records that its index says have changed. */
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { MIB } from "../../base/mod.ts";
import { importAdvisories, importAdvisoryBytes } from "../advisories/mod.ts";
import { brokenReply, FeedError, getBytes, getText, notFound, stream, type Visit } from "./http.ts";
import { type Change, type Cursor, changesIn, compareChanges } from "./osv-changes.ts";
import { type FeedOptions, type FeedProgress, newProgress, noteImport } from "./progress.ts";
import { isDue, readState, saveState } from "./state.ts";

const INTERVAL_MS = 900_000;
const RECORDS_PER_ROUND = 1000;
const ROUND_MS = 60_000;
/** So many records that cannot be had in one round mean a broken source. */
const MOST_OWED = 20;
const OWED_FOR_MS = 7 * 86_400_000;

export interface OsvOptions extends FeedOptions {
  /** As OSV spells them. */
  ecosystems: string[];
  /** Even if it was up to date a moment ago. */
  eager?: boolean;
  /** Records for each ecosystem. */
  limit?: number;
}

interface Round extends OsvOptions {
  visit: Visit;
  ecosystem: string;
  progress: FeedProgress;
}

export async function refreshOsv(visit: Visit, options: OsvOptions): Promise<FeedProgress> {
  const progress = newProgress();
  for (const ecosystem of options.ecosystems) {
    try {
      await refresh({ ...options, visit, ecosystem, progress });
    } catch (error) {
      if (!(error instanceof FeedError)) throw error;
      progress.problems.push({ reason: error.reason, message: error.message });
      if (error.reason === "rate_limited") break;
    }
  }
  return progress;
}

function pathOf({ ecosystem }: Round, file: string): string {
  return [ecosystem, file].map(encodeURIComponent).join("/");
}

async function refresh(round: Round): Promise<void> {
  const { visit, ecosystem, progress, eager, limit = RECORDS_PER_ROUND } = round;
  const { store } = visit;
  const feed = { ...visit.source, part: ecosystem };
  const state = readState(store, feed);
  if (!eager && !isDue(state.checkedAt, INTERVAL_MS)) return;
  // The export may lag behind the index by any amount, so the first pass holds the whole index against the store.
  const cursor: Cursor = state.cursor ? JSON.parse(state.cursor) : { at: { time: 0, id: "" }, owed: {} };
  if (!state.cursor) await importExport(round);
  saveState(store, feed, { cursor: JSON.stringify(cursor), checkedAt: null });

  const index = await getText(visit, { path: pathOf(round, "modified_id.csv"), etag: state.etag, maxBytes: 64 * MIB });
  if (index.kind === "missing") throw notFound(visit, `${ecosystem}/modified_id.csv`);
  if (index.kind === "unchanged") return saveState(store, feed, { checkedAt: Date.now() });
  const { wanted, newest, unreadable } = changesIn(store, index.body, cursor);
  const deadline = performance.now() + ROUND_MS;
  let [done, failed] = [0, 0];
  function advance(to: Change): void {
    // An index that is cut short lacks its oldest lines, and a date in the future would hide all until then.
    if (unreadable === 0 && to.time <= Date.now() && compareChanges(to, cursor.at) > 0) cursor.at = to;
  }
  try {
    for (const change of wanted.slice(0, limit)) {
      if (performance.now() > deadline || failed >= MOST_OWED) break;
      const isStored = await importRecord(round, change.id);
      const since = cursor.owed[change.id] ?? Date.now();
      if (isStored || Date.now() - since > OWED_FOR_MS) delete cursor.owed[change.id];
      else cursor.owed[change.id] = since;
      advance(change);
      done++;
      if (!isStored) failed++;
    }
    if (done === wanted.length) advance(newest);
  } finally {
    progress.counts.waiting += wanted.length - done;
    const isCurrent = done === wanted.length && failed + unreadable === 0;
    const checked = isCurrent ? { etag: index.etag, checkedAt: Date.now() } : { etag: null };
    saveState(store, feed, { cursor: JSON.stringify(cursor), ...checked });
  }
  if (unreadable > 0)
    throw brokenReply(visit, `lines of ${ecosystem}/modified_id.csv are not <time>,<id>: ${unreadable}`);
}

/** By way of a file beside the store, since an export may be larger than memory should be. */
async function importExport(round: Round): Promise<void> {
  const { visit, ecosystem, progress, pause } = round;
  const path = `${visit.store.path}-osv.zip`;
  const file = openSync(path, "w", 0o600);
  try {
    const wanted = { path: pathOf(round, "all.zip"), maxBytes: 2048 * MIB };
    const reply = await stream(visit, wanted, (piece) => writeFileSync(file, piece));
    if (reply.kind !== "body") throw notFound(visit, `${ecosystem}/all.zip`);
    const imported = await importAdvisories(visit.store, [path], { pause });
    const problems = imported.problems.map(({ place, reason }) => ({
      place: place.replace(path, wanted.path),
      reason,
    }));
    if (!noteImport(progress, { ...imported, problems }, imported.records))
      throw brokenReply(visit, `${ecosystem}/all.zip holds no record`);
  } finally {
    closeSync(file);
    rmSync(path, { force: true });
  }
}

/** False if the fault is this record's, so that it holds up no other. A fault of the whole source throws. */
async function importRecord(round: Round, id: string): Promise<boolean> {
  const { visit, progress, pause } = round;
  const name = pathOf(round, `${id}.json`);
  try {
    const reply = await getBytes(visit, { path: name, maxBytes: 16 * MIB });
    if (reply.kind !== "body") throw notFound(visit, name);
    const imported = await importAdvisoryBytes(visit.store, { name, bytes: reply.body }, { pause });
    const isStored = noteImport(progress, imported, imported.records);
    if (!isStored && imported.failed === 0) throw brokenReply(visit, `${name} holds no record`);
    return isStored;
  } catch (error) {
    if (!(error instanceof FeedError) || ["rate_limited", "timeout", "unreachable"].includes(error.reason)) throw error;
    progress.problems.push({ reason: error.reason, message: error.message });
    return false;
  }
}
