/** Writes the data folder's policy, and what actions left there, into a copy of the store. */
import { Database } from "bun:sqlite";
import * as fs from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf } from "../../base/mod.ts";
import { joinBytes, listNames } from "../../response/actions/mod.ts";
import {
  ACTION_FOLDERS,
  CHUNK_BYTES,
  CONFIG_FILE,
  CREATE_TABLES,
  DROP_TABLES,
  ENV_FILE,
  EXACT_DEPTH,
  POLICY,
  TOP,
} from "./contents.ts";
import { configWithoutSecrets, envFileWithoutSecrets } from "./without-secrets.ts";

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, S_IFREG } = fs.constants;

export interface Packed {
  /** The names in the data folder that the backup holds. */
  includes: string[];
  /** What could not be saved, each as `PATH: reason`. */
  left_out: string[];
}

interface Place {
  path: Buffer;
  name: Buffer;
  parent: number;
  depth: number;
}

export function packFiles(copy: string, dataDir: string): Packed {
  using database = new Database(copy, { readwrite: true });
  // The copy is thrown away if anything fails.
  database.run("PRAGMA journal_mode = OFF");
  database.run(`${DROP_TABLES}; ${CREATE_TABLES}`);
  const insertEntry = database.query("INSERT INTO backup_entries VALUES (NULL, ?, ?, ?, ?, ?, ?)");
  const insertChunk = database.query("INSERT INTO backup_chunks VALUES (?, ?, ?)");
  const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
  const packed: Packed = { includes: [], left_out: [] };

  function addEntry({ parent, name }: Place, { mode, mtimeNs, uid, gid }: fs.BigIntStats): number {
    if (parent === TOP) packed.includes.push(name.toString());
    return Number(insertEntry.run(parent, name, mode, mtimeNs / 1_000_000_000n, uid, gid).lastInsertRowid);
  }

  function addFile(place: Place, stats: fs.BigIntStats): void {
    const file = fs.openSync(place.path, O_RDONLY | O_NONBLOCK | (place.depth < EXACT_DEPTH ? 0 : O_NOFOLLOW));
    try {
      const id = addEntry(place, stats);
      for (let number = 0, size = fs.readSync(file, buffer); size > 0; size = fs.readSync(file, buffer)) {
        insertChunk.run(id, number++, buffer.subarray(0, size));
      }
    } finally {
      fs.closeSync(file);
    }
  }

  function add(place: Place, isPolicy: boolean): void {
    const { path, depth } = place;
    try {
      const follows = depth === 1 || (isPolicy && depth < EXACT_DEPTH);
      const stats = (follows ? fs.statSync : fs.lstatSync)(path, { bigint: true });
      if (stats.isFile()) addFile(place, stats);
      else if (stats.isDirectory()) {
        const names = listNames(path);
        const parent = addEntry(place, stats);
        for (const name of names) add({ path: joinBytes(path, name), name, parent, depth: depth + 1 }, isPolicy);
      } else if (stats.isSymbolicLink() && depth >= EXACT_DEPTH) {
        const target = fs.readlinkSync(path, "buffer");
        insertChunk.run(addEntry(place, stats), 0, target);
      } else packed.left_out.push(`${path}: it is not a file or a folder`);
    } catch (error) {
      if (codeOf(error) === "EACCES" || codeOf(error) === "ELOOP") packed.left_out.push(`${path}: ${messageOf(error)}`);
      else if (codeOf(error) !== "ENOENT") throw error;
    }
  }

  function addText(name: string, text: string): void {
    const entry = insertEntry.run(TOP, Buffer.from(name), S_IFREG | 0o600, Math.floor(Date.now() / 1000), 0, 0);
    insertChunk.run(entry.lastInsertRowid, 0, Buffer.from(text));
    packed.includes.push(name);
  }

  database.transaction(() => {
    for (const name of [...POLICY, ...ACTION_FOLDERS]) {
      const path = join(dataDir, name);
      const safe = name === CONFIG_FILE ? configWithoutSecrets(path) : undefined;
      if (safe) addText(name, safe);
      else add({ path: Buffer.from(path), name: Buffer.from(name), parent: TOP, depth: 1 }, POLICY.includes(name));
    }
    const settings = envFileWithoutSecrets(join(dataDir, ENV_FILE));
    if (settings) addText(ENV_FILE, settings);
  })();
  return packed;
}
