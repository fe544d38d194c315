/**
 * Takes the files out of a backup, which may be hostile. An entry has a name and no path, and is only ever created,
 * anew, in a folder that was just made. So nothing can be written through a link or outside `folder`.
 */
import { Database } from "bun:sqlite";
import * as fs from "node:fs";
import { SecopsError, visible } from "../../base/mod.ts";
import { joinBytes } from "../../response/actions/mod.ts";
import {
  ACTION_FOLDERS,
  CHUNK_BYTES,
  DROP_TABLES,
  ENV_FILE,
  EXACT_DEPTH,
  HAS_TABLES,
  POLICY,
  TOP,
} from "./contents.ts";

const { S_IFMT, S_IFDIR, S_IFREG, S_IFLNK } = fs.constants;
const FOLDERS = ["rules", ...ACTION_FOLDERS];
const MAX_NAME_BYTES = 255;
/** The store is rewritten if the files took more room in it than this. */
const MAX_FREE_PAGES = 4096;

interface Entry {
  id: number;
  name: Uint8Array | null;
  mode: number;
  modified: number;
  uid: number;
  gid: number;
}

/** A value that is too long comes back as null, without being read. */
const SELECT_CHILDREN = `
  SELECT id, iif(typeof(name) = 'blob' AND length(name) <= ${MAX_NAME_BYTES}, name, NULL) AS name, mode, modified, uid, gid
  FROM backup_entries WHERE parent = ? AND id > ? ORDER BY id LIMIT 1000`;
const SELECT_CHUNK = `
  SELECT iif(typeof(data) = 'blob' AND length(data) <= ${CHUNK_BYTES}, data, NULL) AS data
  FROM backup_chunks WHERE entry = ? AND number = ?`;

/** Creates `folder` and fills it. Returns false, having done nothing, for a backup that holds only a store. */
export function unpackFiles(copy: string, folder: string): boolean {
  using database = new Database(copy, { readwrite: true });
  if (!database.query(HAS_TABLES).get()) return false;
  const children = database.query<Entry, [number, number]>(SELECT_CHILDREN);
  const chunk = database.query<{ data: Uint8Array | null }, [number, number]>(SELECT_CHUNK);
  // Files cannot be larger than the backup that holds them, unless it repeats its rows.
  let room = fs.statSync(copy).size;

  function refuse(path: Buffer, reason: string): never {
    const place = visible(path.subarray(Buffer.byteLength(folder) + 1).toString()) || "the data folder";
    throw new SecopsError(`its entry for ${place} ${reason}`);
  }

  function* readChunks(id: number, path: Buffer): Generator<Uint8Array> {
    for (let number = 0, row = chunk.get(id, 0); row; row = chunk.get(id, ++number)) {
      room -= (row.data?.length ?? 0) + 1;
      if (!row.data || room < 0) refuse(path, "is damaged");
      yield row.data;
    }
  }

  function writeFile(id: number, path: Buffer): void {
    const file = fs.openSync(path, "wx", 0o600);
    try {
      for (const data of readChunks(id, path)) fs.writeFileSync(file, data);
      fs.fsyncSync(file);
    } finally {
      fs.closeSync(file);
    }
  }

  function create(entry: Entry, parent: Buffer, depth: number): void {
    const name = Buffer.from(entry.name ?? []);
    if (/^\.{0,2}$|[/\0]/.test(name.toString("latin1")))
      refuse(parent, "holds something whose name is not a file name");
    const path = joinBytes(parent, name);
    const type = entry.mode & S_IFMT;
    if (depth === 1 && type !== typeAtTop(name.toString())) refuse(path, "is not something that a backup holds");
    if (--room < 0) refuse(path, "is damaged");
    if (type === S_IFDIR) fill(entry.id, path, depth + 1);
    else if (type === S_IFREG) writeFile(entry.id, path);
    else if (type === S_IFLNK && depth >= EXACT_DEPTH) {
      const [target = []] = readChunks(entry.id, path);
      fs.symlinkSync(Buffer.from(target), path);
    } else refuse(path, "is not a file or a folder");
    if (depth >= EXACT_DEPTH) restoreAccess(path, entry);
    // A date is read as a date even before 1970, where a negative number would mean now.
    fs.lutimesSync(path, new Date(), new Date(entry.modified * 1000));
  }

  function fill(id: number, path: Buffer, depth: number): void {
    fs.mkdirSync(path, { mode: 0o700 });
    for (let page = children.all(id, id); page.length > 0; page = children.all(id, page.at(-1)?.id ?? id)) {
      for (const entry of page) create(entry, path, depth);
    }
  }

  fill(TOP, Buffer.from(folder), 1);
  return true;
}

function typeAtTop(name: string): number | undefined {
  if (FOLDERS.includes(name)) return S_IFDIR;
  return POLICY.includes(name) || name === ENV_FILE ? S_IFREG : undefined;
}

/** A file never gets its set-user-ID or set-group-ID bit back. */
function restoreAccess(path: Buffer, { mode, uid, gid }: Entry): void {
  if (process.getuid?.() === 0) fs.lchownSync(path, uid, gid);
  const type = mode & S_IFMT;
  if (type !== S_IFLNK) fs.chmodSync(path, mode & (type === S_IFDIR ? 0o7777 : 0o1777));
}

/** Makes the copy of a backup a plain store. */
export function dropFiles(copy: string): void {
  using database = new Database(copy, { readwrite: true });
  if (!database.query(HAS_TABLES).get()) return;
  database.run(DROP_TABLES);
  if (Number(database.query("PRAGMA freelist_count").values()[0]?.[0]) > MAX_FREE_PAGES) database.run("VACUUM");
}
