import { mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Store } from "../../../db/mod.ts";
import { fileStamp, pruneFolder } from "../../base/files/mod.ts";
import { sha256Stream } from "../../base/hash/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { checksumPath, writeChecksum } from "./checksum.ts";
import { HAS_TABLES } from "./contents.ts";
import {
  createTempFileBeside,
  findGitWorkTree,
  fsyncPath,
  linkOrMove,
  pathExists,
  realPath,
  SIDECAR_SUFFIXES,
  toUserError,
} from "./files.ts";
import { findCorruptionInFile } from "./integrity.ts";
import { type Packed, packFiles } from "./pack.ts";

const MAX_KEPT_BACKUPS = 3;

export interface Backup extends Packed {
  path: string;
  sha256: string;
  bytes: number;
}

/**
 * Writes a consistent snapshot of the store without blocking its writers, with the files of `dataDir` that a restore
 * needs. Either the copy is complete and has passed an integrity check, or no file is left.
 */
export async function backUp(store: Store, out: string, dataDir?: string): Promise<Backup> {
  const path = resolve(out);
  try {
    checkDestination(store, path);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const { sha256, ...packed } = await writeCopy(store, path, dataDir);
    try {
      writeChecksum(path, sha256);
      fsyncPath(dirname(path));
    } catch (error) {
      for (const file of [path, checksumPath(path)]) rmSync(file, { force: true });
      throw error;
    }
    return { path, sha256, bytes: statSync(path).size, ...packed };
  } catch (cause) {
    throw toUserError(`back up to ${path}`, cause);
  }
}

/** Backs up into the data folder, and deletes all but the latest few backups there. */
export async function backUpToDataFolder(store: Store, dataDir: string): Promise<Backup> {
  const folder = join(dataDir, "backups");
  const tree = findGitWorkTree(realPath(folder));
  if (tree) {
    throw new SecopsError(
      `Cannot back up to ${folder}: it is inside the git work tree ${tree}. Pass --backup FILE, with a file outside it`,
    );
  }
  const now = Date.now();
  const backup = await backUp(store, join(folder, `secops-${fileStamp(now)}-${process.pid}.db`), dataDir);
  for (const names of [/^secops-\d{8}T\d{9}Z-\d+\.db$/, /^secops-\d{8}T\d{9}Z-\d+\.db\.sha256$/]) {
    pruneFolder(folder, { names, files: MAX_KEPT_BACKUPS, bytes: Infinity }, now);
  }
  return backup;
}

function checkDestination(store: Store, path: string): void {
  const backupError = (reason: string): SecopsError => new SecopsError(`Cannot back up to ${path}: ${reason}`);
  const [real, storePath] = [realPath(path), realPath(store.path)];
  if (["", ...SIDECAR_SUFFIXES].some((suffix) => real === storePath + suffix))
    throw backupError("that is the store itself");
  const tree = findGitWorkTree(real);
  if (tree)
    throw backupError(`it is inside the git work tree ${tree}, where it could be committed. Choose a file outside it`);
  const existing = [path, checksumPath(path)].find(pathExists);
  if (existing) throw backupError(`${existing === path ? "it" : existing} exists already. Choose a new file`);
}

async function writeCopy(store: Store, path: string, dataDir?: string): Promise<Packed & { sha256: string }> {
  using temp = createTempFileBeside(path);
  store.sqlite.run("VACUUM INTO ?", [temp.path]);
  // A copy of a backup keeps the files that it has.
  const isBackup = store.path !== join(dataDir ?? "", "secops.db") && store.sqlite.query(HAS_TABLES).get() !== null;
  const packed = dataDir && !isBackup ? packFiles(temp.path, dataDir) : { includes: [], left_out: [] };
  const corruption = findCorruptionInFile(temp.path, "quick_check");
  if (corruption)
    throw new SecopsError(`Cannot back up to ${path}: the copy failed its integrity check (${corruption})`);
  fsyncPath(temp.path);
  const sha256 = await sha256Stream(Bun.file(temp.path).stream());
  linkOrMove(temp.path, path);
  return { sha256, ...packed };
}
