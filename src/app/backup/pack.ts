/** Writes the data folder's policy, and what actions left there, into a copy of the store. */
import { Database } from "bun:sqlite";
import * as fs from "node:fs";
import { join } from "node:path";
import { codeOf, messageOf } from "../../base/mod.ts";
import { holdsSecret, readEnvFile } from "../../base/settings/mod.ts";
import { joinBytes, listNames } from "../../response/actions/mod.ts";
import {
  ACTION_FOLDERS,
  CHUNK_BYTES,
  CREATE_TABLES,
  DROP_TABLES,
  ENV_FILE,
  EXACT_DEPTH,
  POLICY,
  TOP,
} from "./contents.ts";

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

  database.transaction(() => {
    for (const name of [...POLICY, ...ACTION_FOLDERS]) {
      const place = { path: Buffer.from(join(dataDir, name)), name: Buffer.from(name), parent: TOP, depth: 1 };
      add(place, POLICY.includes(name));
    }
    const settings = settingsWithoutSecrets(dataDir);
    if (settings === "") return;
    const entry = insertEntry.run(TOP, Buffer.from(ENV_FILE), S_IFREG | 0o600, Math.floor(Date.now() / 1000), 0, 0);
    insertChunk.run(entry.lastInsertRowid, 0, Buffer.from(settings));
    packed.includes.push(ENV_FILE);
  })();
  return packed;
}

/** A secret leaves a comment, so that whoever restores the file sees what to set again. */
function settingsWithoutSecrets(dataDir: string): string {
  const lines = [...readEnvFile(join(dataDir, ENV_FILE))].map(([name, value]) => {
    if (!name.startsWith("SECOPS_") || holdsSecret(name, value)) return `# ${name} was left out of the backup\n`;
    const quote = value.includes('"') ? "'" : '"';
    return `${name}=${quote}${value}${quote}\n`;
  });
  return lines.join("");
}
