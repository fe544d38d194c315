/** The local store: its tables, opening it safely, transactions, and the single values that it keeps. */
export { readCursor, writeCursors } from "./cursors.ts";
export { explainStoreError } from "./errors.ts";
export { isBlankStore, isInPlace, requireInPlace } from "./in-place.ts";
export { acquireLock, isLockHeld, lockCreation, waitForLock } from "./lock.ts";
export { incrementCounter, readMeta, readNumber, writeMeta } from "./meta.ts";
export { inspectStore, openStore } from "./open.ts";
export { placeholders } from "./placeholders.ts";
export { resolveId } from "./resolve-id.ts";
export * as tables from "./schema/mod.ts";
export { type DriverOptions, runStatements, sqliteDriver, writeWhenFree } from "./sqlite-driver.ts";
export { eachRow, perStore, type Store } from "./store.ts";
