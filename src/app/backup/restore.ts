import { chmodSync, copyFileSync, mkdirSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { openStore, readNumber, writeMeta } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { fileStamp } from "../../base/files/mod.ts";
import { sha256Stream } from "../../base/hash/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { redact } from "../../base/redact/mod.ts";
import { checksumPath, readChecksum } from "./checksum.ts";
import { failure, flush, isTaken, realPath, scratchBeside } from "./files.ts";
import { faultIn } from "./integrity.ts";
import { replaceStore } from "./replace-store.ts";

/** Allows for the revisions that were made after the backup, each of which counted as a millisecond. */
const LOST_REVISIONS = 600_000;

export interface RestoreOptions {
  /** The store to replace or create. This process must not have it open. */
  dbPath: string;
  actor: string;
  /** Accept a backup that has no checksum beside it. A checksum that is there is always checked. */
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

/** Puts a backup in the store's place, once a copy of it has passed every check. */
export async function restore(file: string, options: RestoreOptions): Promise<Restored> {
  const from = resolve(file);
  try {
    const store = realPath(options.dbPath);
    refuseUnfit(from, store);
    const expected = readChecksum(from);
    if (expected === undefined && !options.withoutChecksum) {
      throw refusal(from, `${checksumPath(from)} is missing. If you trust the file, pass --without-checksum`);
    }

    mkdirSync(dirname(store), { recursive: true, mode: 0o700 });
    // It is the copy that is checked, so that the very bytes that passed are the ones put in place.
    using copy = scratchBeside(store);
    copyFileSync(from, copy.path);
    chmodSync(copy.path, 0o600);
    const sha256 = await sha256Stream(Bun.file(copy.path).stream());
    if (expected !== undefined && sha256 !== expected) {
      throw refusal(from, `its SHA-256 is not the one in ${checksumPath(from)}, so it was changed or damaged`);
    }
    const fault = faultIn(copy.path, "integrity_check");
    if (fault) throw refusal(from, `it is damaged, or is not a secops store (${fault})`);

    const kept = isTaken(store) ? `${store}.replaced-${fileStamp(Date.now())}` : null;
    const restored = { store, from, sha256, checksum_verified: expected !== undefined, kept };
    adopt(copy.path, restored, options.actor);
    flush(copy.path);
    replaceStore(store, { replacement: copy.path, kept });
    return restored;
  } catch (cause) {
    throw failure(`restore ${from}`, cause);
  }
}

function refusal(from: string, reason: string): SecopsError {
  return new SecopsError(`Cannot restore ${from}: ${reason}`);
}

function refuseUnfit(from: string, store: string): void {
  const stats = (path: string) => statSync(path, { throwIfNoEntry: false });
  if (!stats(from)?.isFile()) throw refusal(from, "there is no such file");
  if (realPath(from) === store) throw refusal(from, "that is the store itself");
  if (stats(store)?.isFile() === false) throw refusal(from, `the store ${store} is not a file`);
  if (stats(`${realPath(from)}-wal`)?.size) {
    throw refusal(
      from,
      "part of it is in the -wal file beside it. Make a backup of it with --db-path, and restore that",
    );
  }
}

/** Opening the copy refuses another program's database and a newer release's, and migrates an older one. */
function adopt(copy: string, { from, sha256, checksum_verified, kept }: Restored, actor: string): void {
  try {
    using store = openStore(copy);
    const detail = { from: redact(from), sha256, checksum_verified, kept: kept && redact(kept) };
    store.write(() => {
      appendAudit(store, { actor: redact(actor), action: "store.restored", subject: "store", detail });
      const floor = Math.max(Date.now() + LOST_REVISIONS, readNumber(store, "observed_floor"));
      writeMeta(store, "observed_floor", floor + readNumber(store, "revision"));
    });
    // Leaving WAL mode fails aloud if the file cannot take the log's content, where closing would not.
    store.sqlite.run("PRAGMA journal_mode = DELETE");
  } catch (cause) {
    if (!(cause instanceof SecopsError)) throw cause;
    throw new SecopsError(
      cause.message.replace(`use the store ${copy}`, () => `restore ${from}`),
      { cause },
    );
  }
}
