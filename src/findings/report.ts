/** `findings.json` and its timestamped copies. One writer at a time holds the report lock. */
import { existsSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { max } from "drizzle-orm";
import { acquireLock, inspectStore, readMeta, type Store, tables, writeMeta, writeWhenFree } from "../../db/mod.ts";
import { fileStamp, pruneFolder, type Retention, readChunks, replaceInSteps } from "../base/files/mod.ts";
import { MIB } from "../base/mod.ts";
import { findingsJson } from "./json.ts";
import { listFindings } from "./list.ts";

const CHUNKS_BETWEEN_PAUSES = 100;
const LOCK_TIMEOUT_MS = 15_000;

export const SNAPSHOT_RETENTION: Retention = { names: /^OCF-\d{8}T\d{9}Z\.json$/, files: 30, bytes: 256 * MIB };

/** The two files of a report, which have the same content. */
export interface Report {
  /** `findings.json`. */
  path: string;
  /** The timestamped copy. */
  snapshot: string;
}

export interface ReportOptions {
  /** Do not write the report again if it is still current. */
  reuse?: boolean;
  /** False for a caller that reports often: no timestamped copy is made, so `snapshot` may not exist. */
  copy?: boolean;
  /** Keep the file's modification time. The health check reads it as the time of the last scan. */
  keepAge?: boolean;
  /** Awaited between chunks, so that other work can run. If it throws, the old file stays. */
  pause?(): unknown;
}

export function reportPath(dataDir: string): string {
  return join(dataDir, "findings.json");
}

/** Writes every finding to `findings.json` and to a timestamped copy. */
export async function writeReport(store: Store, dataDir: string, options: ReportOptions = {}): Promise<Report> {
  using _lock = await acquireLock(store, "report", () => {});
  return await writeFiles(store, dataDir, options);
}

/** Brings this store's `findings.json` up to date, if there is one. It keeps the modification time and makes no copy. */
export async function refreshReport(
  store: Store,
  dataDir: string,
  { pause }: Pick<ReportOptions, "pause"> = {},
): Promise<void> {
  // Lock before looking: the first scan may be writing a report that lacks the latest change.
  using _lock = await acquireLock(store, "report", () => {});
  if (hasReport(store, dataDir)) await writeFiles(store, dataDir, { reuse: true, copy: false, keepAge: true, pause });
}

/** A store that `--db-path` names, such as a backup, must not overwrite a report that it did not write. */
function hasReport(store: Store, dataDir: string): boolean {
  const path = reportPath(dataDir);
  if (!existsSync(path)) return false;
  return store.path === join(dataDir, "secops.db") || readLastReport(store).fingerprint.endsWith(fileIdentity(path));
}

async function writeFiles(store: Store, dataDir: string, options: ReportOptions): Promise<Report> {
  const { reuse = false, copy = true, keepAge = false, pause } = options;
  const path = reportPath(dataDir);
  const folder = join(dataDir, "findings");
  // Read the revision first. A change made during the writing then causes a rewrite next time, and is never missed.
  const revision = latestRevision(store);

  const last = readLastReport(store);
  const isCurrent = last.fingerprint === revision + fileIdentity(path);
  if (reuse && isCurrent && (!copy || existsSync(join(folder, last.name)))) {
    const now = new Date();
    if (!keepAge) utimesSync(path, now, now);
    return { path, snapshot: join(folder, last.name) };
  }

  {
    // The query stays open through every pause, and would make a write on the same connection fail, so it gets its own.
    using reader = pause && inspectStore(store.path);
    await runSteps(replaceInSteps(path, findingsJson(listFindings(reader ?? store)), { keepTime: keepAge }), pause);
  }
  const name = unusedSnapshotName(folder);
  if (copy) {
    await runSteps(replaceInSteps(join(folder, name), readChunks(path)), pause);
    pruneFolder(folder, SNAPSHOT_RETENTION);
  }
  const saved = `${revision}${fileIdentity(path)} ${name}`;
  await writeWhenFree(store, () => writeMeta(store, "report", saved), { lockTimeoutMs: LOCK_TIMEOUT_MS });
  return { path, snapshot: join(folder, name) };
}

async function runSteps(steps: Iterable<void>, pause: ReportOptions["pause"]): Promise<void> {
  let done = 0;
  for (const _step of steps) if (pause && ++done % CHUNKS_BETWEEN_PAUSES === 0) await pause();
}

function latestRevision({ db }: Store): number {
  const { findings } = tables;
  const query = db.select({ latest: max(findings.revision) }).from(findings);
  return query.get()?.latest ?? 0;
}

/** The fingerprint is the revision that the report was written from, followed by the file's identity. */
function readLastReport(store: Store): { fingerprint: string; name: string } {
  const [fingerprint = "", name = ""] = readMeta(store, "report")?.split(" ") ?? [];
  return { fingerprint, name };
}

/** Changes when the file is removed, replaced or resized. */
function fileIdentity(path: string): string {
  const file = statSync(path, { throwIfNoEntry: false });
  return `:${file?.ino}:${file?.size}`;
}

function unusedSnapshotName(folder: string): string {
  for (let time = Date.now(); ; time++) {
    const name = `OCF-${fileStamp(time)}.json`;
    if (!existsSync(join(folder, name))) return name;
  }
}
