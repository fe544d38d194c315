/** Backing up a store, and restoring it. */
export { type Backup, backUp, backUpToDataFolder } from "./backup.ts";
export { readChecksum } from "./checksum.ts";
export { findCorruption } from "./integrity.ts";
export { type Restored, restore } from "./restore.ts";
export { listLeftOut } from "./without-secrets.ts";
