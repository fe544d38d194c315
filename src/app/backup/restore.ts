import { chmodSync, copyFileSync, mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { openStore, readNumber, writeMeta } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { fileStamp } from "../../base/files/mod.ts";
import { sha256Stream } from "../../base/hash/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { checksumPath, readChecksum } from "./checksum.ts";
import { createTempFileBeside, fsyncPath, pathExists, realPath, toUserError } from "./files.ts";
import { findCorruptionInFile } from "./integrity.ts";
import { replaceStore } from "./replace-store.ts";

/**
 * A record's observed time includes its revision, as one millisecond each. This margin covers the revisions made after
 * the backup, so that a change made after the restore outranks what an edge received before it.
 */
const LOST_REVISIONS_MARGIN_MS = 600_000;

export interface RestoreOptions {
  /** The store to replace or create. This process must not have it open. */
  dbPath: string;
  actor: string;
  /** Accept a backup that has no checksum file. If it has one, that is always checked. */
  withoutChecksum?: boolean;
}

export interface Restored {
  store: string;
  from: string;
  sha256: string;
  checksum_verified: boolean;
  /** Where the store that was replaced is now; null if there was none. */
  kept: string | null;
}

/** Replaces the store with a copy of a backup, once that copy has passed every check. */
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
    prepareCopy(copy.path, restored, options.actor);
    fsyncPath(copy.path);
    replaceStore(store, { replacement: copy.path, kept });
    return restored;
  } catch (cause) {
    throw toUserError(`restore ${from}`, cause);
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
function prepareCopy(copy: string, { from, sha256, checksum_verified, kept }: Restored, actor: string): void {
  try {
    using store = openStore(copy);
    const detail = { from: redact(from), sha256, checksum_verified, kept: kept && redact(kept) };
    store.write(() => {
      appendAudit(store, { actor: redact(actor), action: "store.restored", subject: "store", detail });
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
