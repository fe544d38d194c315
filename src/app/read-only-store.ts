/** Opens the store for a reader that must not create, upgrade or change it. */
import { existsSync } from "node:fs";
import { explainStoreError, inspectStore, readNumber, type Store } from "../../db/mod.ts";
import { SecopsError } from "../base/mod.ts";
import { REDACTOR_VERSION } from "../base/redact/mod.ts";
import { isStoreGone, type StoreLocation } from "../warnings/mod.ts";
import { describeGoneStore, refuseUnsoundStore } from "./existing-store.ts";

/**
 * Runs `work` on one snapshot of the store, or on undefined if there has never been one. It throws for a store that is
 * lost, or that an earlier release left, which may hold secrets that this one would mask.
 */
export function readStore<Value>(location: StoreLocation, work: (store: Store | undefined) => Value): Value {
  const { dbPath } = location;
  if (isStoreGone(location)) throw new SecopsError(describeGoneStore(location));
  refuseUnsoundStore(location);
  if (!existsSync(dbPath)) return work(undefined);
  using store = inspectStore(dbPath);
  try {
    if (store.current && readNumber(store, "redactor_version") >= REDACTOR_VERSION)
      return store.read(() => work(store));
  } catch (error) {
    throw explainStoreError(error, dbPath);
  }
  throw new SecopsError(
    `Cannot read the store ${dbPath}: it is from an earlier release. Run secops live to upgrade it`,
  );
}
