/** Opens a data folder's store, without ever taking a lost store for a new one. */
import { constants, copyFileSync, existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { explainStoreError, isBlankStore, lockCreation, openStore, type Store, writeMeta } from "../../db/mod.ts";
import { fileStamp } from "../base/files/mod.ts";
import { SecopsError } from "../base/mod.ts";
import { hasHadStore, isStoreGone, listMarkers, type StoreLocation, setWarning } from "../warnings/mod.ts";
import type { App } from "./app.ts";
import { redactStored } from "./redact-stored/mod.ts";

/** The store, or undefined if there is none yet. On the command line, reading `app.store` would create one. */
export function findExistingStore(app: App): Store | undefined {
  if (isStoreGone(app.config)) app.warn(describeGoneStore(app.config));
  return existsSync(app.config.dbPath) ? app.store : undefined;
}

export function describeGoneStore(location: StoreLocation): string {
  return `The store ${location.dbPath} is gone. ${describeWaysBack(location)}`;
}

export function describeWaysBack({ dataDir }: StoreLocation): string {
  return (
    "To get it back, run secops restore FILE with a backup. " +
    `Without one, secops live ${join(dataDir, "openclaw/replay")} rebuilds recent findings, but not their triage. ` +
    "To go on with a new store, run secops warnings dismiss store_gone"
  );
}

/** The marker of a restore that has begun to replace things. */
export const RESTORING = "restoring";

function refuseHalfRestored({ dbPath }: StoreLocation): void {
  if (!listMarkers(dbPath).includes(RESTORING)) return;
  throw new SecopsError(
    `Cannot use the store ${dbPath}: a restore has not finished, so the policy and the quarantine may not match it. Run secops restore FILE again`,
  );
}

function isEmptied(location: StoreLocation): boolean {
  // In this order, since a first store is blank for a moment too, but has left no other files by then.
  return hasHadStore(location) && isBlankStore(location.dbPath);
}

/** Throws if the store is empty in a place that has had one, or is half restored. */
export function refuseUnsoundStore(location: StoreLocation): void {
  refuseHalfRestored(location);
  if (!isEmptied(location)) return;
  throw new SecopsError(
    `Cannot use the store ${location.dbPath}: it is empty, but there has been a store here. Nothing was changed. ` +
      `Restore a backup over it, or else delete it first. ${describeWaysBack(location)}`,
  );
}

/** Opens the store, or creates it. What an earlier release stored is redacted again before anything can show it. */
export function openDataStore(location: StoreLocation, warn: (message: string) => void): Store {
  const store = openOrReplace(location);
  try {
    redactStored(store, { dataDir: location.dataDir, warn });
  } catch (error) {
    store[Symbol.dispose]();
    throw explainStoreError(error, location.dbPath);
  }
  return store;
}

/** A store that replaces a lost one starts with a warning, which stands until dismissed. */
function openOrReplace(location: StoreLocation): Store {
  refuseHalfRestored(location);
  if (!isStoreGone(location) && !isEmptied(location)) return openStore(location.dbPath);
  // If another process is replacing the store, the file is blank until it has finished.
  using _lock = lockCreation(location.dbPath);
  refuseUnsoundStore(location);
  if (!existsSync(location.dbPath)) recordLoss(location);
  const store = openStore(location.dbPath);
  // Nothing says any more which release wrote the lost store's files.
  store.write(() => writeMeta(store, "redactor_version", 0));
  return store;
}

/** Another connection for a process that has the store open. It never creates one. */
export function reopenStore(location: StoreLocation): Store {
  if (!existsSync(location.dbPath)) throw new SecopsError(describeGoneStore(location));
  refuseUnsoundStore(location);
  return openStore(location.dbPath);
}

/** Keeps what is left of the lost store: its last report, and its write-ahead log, which SQLite would delete. */
function recordLoss({ dataDir, dbPath }: StoreLocation): void {
  const stamp = fileStamp(Date.now());
  const kept = keepLastReport(dataDir);
  for (const suffix of ["-wal", "-shm"]) {
    if (existsSync(dbPath + suffix)) renameSync(dbPath + suffix, `${dbPath}.lost-${stamp}${suffix}`);
  }
  const detail = `A new store was started at ${dbPath}${kept ? `, and the old report is kept as ${kept}` : ""}`;
  setWarning(dbPath, "store_gone", detail);
}

/** Copies `findings.json` to a name that is never pruned, and returns that. Undefined if there is no report. */
export function keepLastReport(dataDir: string): string | undefined {
  const [report, kept] = [join(dataDir, "findings.json"), join(dataDir, `findings.lost-${fileStamp(Date.now())}.json`)];
  if (!existsSync(report)) return undefined;
  copyFileSync(report, kept, constants.COPYFILE_EXCL);
  return kept;
}
