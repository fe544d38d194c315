/** Tells a store that is gone from one that never was, by the files that every release leaves around a store. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../base/settings/mod.ts";
import { listCompanions } from "./markers.ts";

export type StoreLocation = Pick<Config, "dataDir" | "dbPath">;

/** Only a store's findings and events are written to these. */
const WRITTEN_FROM_A_STORE = ["findings.json", "findings", "openclaw/replay"];

function hasLockFiles(dbPath: string): boolean {
  return listCompanions(dbPath).some((name) => /^\w+\.lock$/.test(name));
}

export function hasHadStore({ dataDir, dbPath }: StoreLocation): boolean {
  return hasLockFiles(dbPath) || WRITTEN_FROM_A_STORE.some((name) => existsSync(join(dataDir, name)));
}

/** A new `--db-path` is a second store, and no loss, while the data folder still has its own. */
export function isStoreGone(location: StoreLocation): boolean {
  const { dataDir, dbPath } = location;
  if (existsSync(dbPath)) return false;
  const isLost = hasLockFiles(dbPath) || (!existsSync(join(dataDir, "secops.db")) && hasHadStore(location));
  // Another process may have created the first store, and its files, in the meantime.
  return isLost && !existsSync(dbPath);
}
