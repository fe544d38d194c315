/** Packs a scratch machine's data folder, transcripts and backup into one archive, and unpacks it. */
import { Database } from "bun:sqlite";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { Machine } from "../machine.ts";
import { edgeDatabase } from "../tables.ts";

/** This file records the machine's original folder, since a store identifies transcripts by their paths. */
export const ORIGIN_FILE = "origin.txt";

const LEFT_OUT = /^tmp\/|^data\/findings\/|^home\/\.(?:bun|cache)\/|(?:\.lock|-wal|-shm|metadata\.sqlite)$/;

/** The paths of the files under a folder, relative to it. */
export function filesUnder(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

/** An uncompressed tar archive. */
export async function pack({ root, data }: Machine): Promise<Buffer> {
  for (const path of [join(data, "secops.db"), edgeDatabase(data)]) {
    using sqlite = new Database(path);
    sqlite.run("PRAGMA wal_checkpoint(TRUNCATE)");
  }
  const files = filesUnder(root).filter((name) => !LEFT_OUT.test(name));
  const members = Object.fromEntries(files.map((name) => [name, readFileSync(join(root, name))]));
  return Buffer.from(await new Bun.Archive({ ...members, [ORIGIN_FILE]: root }).bytes());
}

/** Files and folders get the private modes that the release gave them. */
export async function unpack(compressed: Uint8Array, root: string): Promise<void> {
  for (const [name, file] of await new Bun.Archive(Bun.zstdDecompressSync(compressed)).files()) {
    mkdirSync(dirname(join(root, name)), { recursive: true, mode: 0o700 });
    writeFileSync(join(root, name), await file.bytes(), { mode: 0o600 });
  }
}
