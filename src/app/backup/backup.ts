import { mkdirSync, rmSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Store } from "../../../db/mod.ts";
import { fileStamp, pruneFolder } from "../../base/files/mod.ts";
import { sha256Stream } from "../../base/hash/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import { checksumPath, writeChecksum } from "./checksum.ts";
import { failure, flush, isTaken, linkOrMove, realPath, SIDE_FILES, scratchBeside, workTreeOf } from "./files.ts";
import { faultIn } from "./integrity.ts";

const KEPT = 3;

export interface Backup {
  path: string;
  sha256: string;
  bytes: number;
}

/** Copies the store as it is at one moment, without holding up its writers. The copy is whole and checked, or absent. */
export async function backUp(store: Store, out: string): Promise<Backup> {
  const path = resolve(out);
  try {
    refuseUnfit(store, path);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    const sha256 = await writeCopy(store, path);
    try {
      writeChecksum(path, sha256);
      flush(dirname(path));
    } catch (error) {
      for (const file of [path, checksumPath(path)]) rmSync(file, { force: true });
      throw error;
    }
    return { path, sha256, bytes: statSync(path).size };
  } catch (cause) {
    throw failure(`back up to ${path}`, cause);
  }
}

/** A backup under the data folder, where only the latest few are kept. */
export async function backUpToDataFolder(store: Store, dataDir: string): Promise<Backup> {
  const folder = join(dataDir, "backups");
  const tree = workTreeOf(realPath(folder));
  if (tree) {
    throw new SecopsError(
      `Cannot back up to ${folder}: it lies in the git work tree ${tree}. Pass --backup FILE, with a file outside it`,
    );
  }
  const now = Date.now();
  const backup = await backUp(store, join(folder, `secops-${fileStamp(now)}-${process.pid}.db`));
  for (const names of [/^secops-\d{8}T\d{9}Z-\d+\.db$/, /^secops-\d{8}T\d{9}Z-\d+\.db\.sha256$/]) {
    pruneFolder(folder, { names, files: KEPT, bytes: Infinity }, now);
  }
  return backup;
}

function refuseUnfit(store: Store, path: string): void {
  const refusal = (reason: string): SecopsError => new SecopsError(`Cannot back up to ${path}: ${reason}`);
  const [real, own] = [realPath(path), realPath(store.path)];
  if (["", ...SIDE_FILES].some((suffix) => real === own + suffix)) throw refusal("that is the store itself");
  const tree = workTreeOf(real);
  if (tree)
    throw refusal(`it lies in the git work tree ${tree}, from where it could be committed. Choose a file outside it`);
  const taken = [path, checksumPath(path)].find(isTaken);
  if (taken) throw refusal(`${taken === path ? "it" : taken} exists already. Choose a new file`);
}

/** Returns the copy's SHA-256. */
async function writeCopy(store: Store, path: string): Promise<string> {
  using scratch = scratchBeside(path);
  store.sqlite.run("VACUUM INTO ?", [scratch.path]);
  const fault = faultIn(scratch.path, "quick_check");
  if (fault) throw new SecopsError(`Cannot back up to ${path}: the copy failed its integrity check (${fault})`);
  flush(scratch.path);
  const sha256 = await sha256Stream(Bun.file(scratch.path).stream());
  linkOrMove(scratch.path, path);
  return sha256;
}
