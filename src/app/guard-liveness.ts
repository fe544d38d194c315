import { existsSync } from "node:fs";
import { inspectStore } from "../../db/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { type GuardLiveness, readGuardLiveness } from "../scan/mod.ts";
import { refuseUnsoundStore } from "./existing-store.ts";

/**
 * What scans have found of each installed guard. It creates and migrates nothing: without a current store, no outage is
 * known. Throws if the store or the guard's files cannot be read.
 */
export function inspectGuardLiveness({ dbPath, dataDir }: Config): GuardLiveness[] {
  refuseUnsoundStore({ dbPath, dataDir });
  using store = existsSync(dbPath) ? inspectStore(dbPath) : undefined;
  return readGuardLiveness(store?.current ? store : undefined, dataDir);
}
