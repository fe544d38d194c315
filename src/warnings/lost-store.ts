/** Tells a store that is gone from one that never was, by the files that every release leaves around a store. */
import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../base/settings/mod.ts";
import { listCompanions } from "./markers.ts";

export type StoreLocation = Pick<Config, "dataDir" | "dbPath">;

/** Only a store's findings and events are written to these. */
const WRITTEN_FROM_A_STORE = ["findings.json", "findings", "openclaw/replay"];

function hasLockFiles(dbPath: string): boolean {
  return listCompanions(dbPath).some((name) => /^\w+\.lock$/.test(name));
}

/** A new `--db-path` is a second store, and no loss, while the data folder still has its own. */
export function hasHadStore({ dataDir, dbPath }: StoreLocation): boolean {
  if (hasLockFiles(dbPath)) return true;
  const own = join(dataDir, "secops.db");
  if (realPathOf(dbPath) !== realPathOf(own) && existsSync(own)) return false;
  return WRITTEN_FROM_A_STORE.some((name) => existsSync(join(dataDir, name)));
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : path;
}

export function isStoreGone(location: StoreLocation): boolean {
  // Another process may create the first store, and its files, in the meantime.
  return !existsSync(location.dbPath) && hasHadStore(location) && !existsSync(location.dbPath);
}
