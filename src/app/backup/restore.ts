import { chmodSync, copyFileSync, mkdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { isBlankStore, openStore, readNumber, writeMeta } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { fileStamp } from "../../base/files/mod.ts";
import { sha256Stream } from "../../base/hash/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { removeTree } from "../../response/actions/mod.ts";
import { clearWarning, listMarkers, removeMarker, setMarker } from "../../warnings/mod.ts";
import { keepLastReport, RESTORING } from "../existing-store.ts";
import { checksumPath, readChecksum } from "./checksum.ts";
import { createTempFileBeside, fsyncPath, pathExists, realPath, toUserError } from "./files.ts";
import { findCorruptionInFile } from "./integrity.ts";
import { type Placed, placeFiles } from "./place-files.ts";
import { replaceStore } from "./replace-store.ts";
import { dropFiles, unpackFiles } from "./unpack.ts";

/**
 * A record's observed time includes its revision, as one millisecond each. This margin covers the revisions made after
 * the backup, so that a change made after the restore outranks what an edge received before it.
 */
const LOST_REVISIONS_MARGIN_MS = 600_000;

export interface RestoreOptions {
  /** The store to replace or create. This process must not have it open. */
  dbPath: string;
  /** Where the backup's other files go. Without it, only the store is restored. */
  dataDir?: string;
  actor: string;
  /** Accept a backup that has no checksum file. If it has one, that is always checked. */
  withoutChecksum?: boolean;
}

export interface RestoredStore {
  store: string;
  from: string;
  sha256: string;
  checksum_verified: boolean;
  /** Where the store that was replaced is now; null if there was none. */
  kept: string | null;
}

export type Restored = RestoredStore & Placed;

/** Replaces the store and the files with those of a backup, once all of it has passed every check. */
export async function restore(file: string, options: RestoreOptions): Promise<Restored> {
  const from = resolve(file);
  try {
    const store = realPath(options.dbPath);
    checkPaths(from, store);
    const expected = readChecksum(from);
    if (expected === undefined && !options.withoutChecksum) {
      throw restoreError(from, `${checksumPath(from)} is missing. If you trust the file, pass --without-checksum`);
    }

    mkdirSync(dirname(store), { recursive: true, mode: 0o700 });
    // The checks run on the copy, so that the bytes that pass them are exactly the ones put in place.
    using copy = createTempFileBeside(store);
    copyFileSync(from, copy.path);
    chmodSync(copy.path, 0o600);
    const sha256 = await sha256Stream(Bun.file(copy.path).stream());
    if (expected !== undefined && sha256 !== expected) {
      throw restoreError(from, `its SHA-256 is not the one in ${checksumPath(from)}, so it was changed or damaged`);
    }
    const corruption = findCorruptionInFile(copy.path, "integrity_check");
    if (corruption) throw restoreError(from, `it is damaged, or is not a secops store (${corruption})`);

    const kept = pathExists(store) ? `${store}.replaced-${fileStamp(Date.now())}` : null;
    const restored = { store, from, sha256, checksum_verified: expected !== undefined, kept };
    const { dbPath, dataDir } = options;
    using unpacked = dataDir === undefined ? undefined : unpackInto(dataDir, copy.path, from);
    dropFiles(copy.path);
    prepareCopy(copy.path, restored, options.actor);
    fsyncPath(copy.path);
    if (dataDir && (kept === null || isBlankStore(store))) keepLastReport(dataDir);

    // The store and the files cannot change in one step. Until both have, the marker keeps other commands out.
    const wasInterrupted = listMarkers(dbPath).includes(RESTORING);
    if (unpacked) setMarker(dbPath, RESTORING);
    try {
      replaceStore(store, { replacement: copy.path, kept });
    } catch (error) {
      if (!wasInterrupted) removeMarker(dbPath, RESTORING);
      throw error;
    }
    const placed = unpacked && dataDir ? placeFiles(unpacked.path, dataDir) : { files: [], kept_files: null };
    for (const code of ["store_gone", "audit_broken"] as const) clearWarning(dbPath, code);
    removeMarker(dbPath, RESTORING);
    return { ...restored, ...placed };
  } catch (cause) {
    throw toUserError(`restore ${from}`, cause);
  }
}

/** Undefined for a backup that holds only a store. Disposing of it deletes whatever has not been moved out. */
function unpackInto(dataDir: string, copy: string, from: string): (Disposable & { path: string }) | undefined {
  const path = join(dataDir, ".restoring");
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  removeTree(path);
  try {
    return unpackFiles(copy, path) ? { path, [Symbol.dispose]: () => removeTree(path) } : undefined;
  } catch (error) {
    removeTree(path);
    throw error instanceof SecopsError ? restoreError(from, error.message) : error;
  }
}

function restoreError(from: string, reason: string): SecopsError {
  return new SecopsError(`Cannot restore ${from}: ${reason}`);
}

function checkPaths(from: string, store: string): void {
  const stats = (path: string) => statSync(path, { throwIfNoEntry: false });
  if (!stats(from)?.isFile()) throw restoreError(from, "there is no such file");
  if (realPath(from) === store) throw restoreError(from, "that is the store itself");
  if (stats(store)?.isFile() === false) throw restoreError(from, `the store ${store} is not a file`);
  if (stats(`${realPath(from)}-wal`)?.size) {
    throw restoreError(
      from,
      "part of its data is in the -wal file next to it. Run backup with --db-path set to it, and restore the result",
    );
  }
}

/**
 * Records the restore in the copy. Opening it also rejects a database from another program or a newer release, and
 * migrates one from an older release.
 */
function prepareCopy(copy: string, { from, sha256, checksum_verified, kept }: RestoredStore, actor: string): void {
  try {
    using store = openStore(copy);
    const detail = { from: redact(from), sha256, checksum_verified, kept: kept && redact(kept) };
    store.write(() => {
      appendAudit(store, { actor: redact(actor), action: "store.restored", subject: "store", detail });
      writeMeta(store, "audit_checked_at", 0);
      const floor = Math.max(Date.now() + LOST_REVISIONS_MARGIN_MS, readNumber(store, "observed_floor"));
      writeMeta(store, "observed_floor", floor + readNumber(store, "revision"));
    });
    // Leaving WAL mode throws if the log cannot be written into the main file. Closing would fail silently.
    store.sqlite.run("PRAGMA journal_mode = DELETE");
  } catch (cause) {
    if (!(cause instanceof SecopsError)) throw cause;
    throw new SecopsError(
      cause.message.replace(`use the store ${copy}`, () => `restore ${from}`),
      { cause },
    );
  }
}
