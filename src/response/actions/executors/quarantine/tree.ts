/** Fingerprints, copies and moves a file or a folder exactly, following no link in it. */

import * as fs from "node:fs";
import { startSha256 } from "../../../../base/hash/mod.ts";
import { codeOf } from "../../../../base/mod.ts";
import { refuse } from "../../refusal.ts";
import { hashFile, inside, namesIn, removeTree, stands } from "../files.ts";

const MOST_ENTRIES = 200_000;
const MOST_GIB = 2;

export interface Tree {
  fingerprint: string;
  entries: number;
  bytes: number;
}

/** One end of a move. `spare` is beside it, and holds a tree that is half copied or half removed. */
export interface End {
  path: string;
  spare: string;
}

/** Of names, types, modes, contents, link targets and modification times, to the second that any file system keeps. */
export function readTree(root: string): Tree {
  const hasher = startSha256();
  let [entries, bytes] = [0, 0];
  function visit(path: Buffer): void {
    const stats = fs.lstatSync(path, { bigint: true });
    bytes += stats.isFile() ? Number(stats.size) : 0;
    if (++entries > MOST_ENTRIES || bytes > MOST_GIB * 2 ** 30) {
      throw refuse(`it holds more than ${MOST_ENTRIES} entries or ${MOST_GIB} GiB`);
    }
    const names = stats.isDirectory() ? namesIn(path) : [];
    const content = stats.isFile() ? hashFile(path) : stats.isSymbolicLink() ? fs.readlinkSync(path, "hex") : "";
    const listed = names.map((name) => name.toString("hex"));
    hasher.update(`${stats.mode} ${stats.mtimeNs / 1_000_000_000n} ${content} ${listed}\n`);
    for (const name of names) visit(inside(path, name));
  }
  visit(Buffer.from(root));
  return { fingerprint: hasher.digest("hex"), entries, bytes };
}

export function isTree(path: string, fingerprint: string): boolean {
  try {
    return readTree(path).fingerprint === fingerprint;
  } catch {
    return false;
  }
}

/** At every moment one end holds the whole tree, so calling it again finishes a move that was cut short. */
export function moveTree(from: End, to: End, fingerprint: string): void {
  removeTree(to.spare);
  removeTree(from.spare);
  if (!stands(from.path)) return;
  if (!stands(to.path)) {
    if (renamed(from.path, to.path)) {
      if (isTree(to.path, fingerprint)) return;
      fs.renameSync(to.path, from.path);
      throw refuse("It changed while it was being moved, and was left where it was");
    }
    try {
      copyTree(Buffer.from(from.path), Buffer.from(to.spare), new Map());
      if (!isTree(to.spare, fingerprint)) throw refuse("Its copy differs from it, so it was left where it was");
      fs.renameSync(to.spare, to.path);
    } finally {
      removeTree(to.spare);
    }
  }
  if (!isTree(to.path, fingerprint)) throw refuse("Something else now stands where it was to go");
  fs.renameSync(from.path, from.spare);
  removeTree(from.spare);
}

function renamed(from: string, to: string): boolean {
  try {
    fs.renameSync(from, to);
    return true;
  } catch (error) {
    // A read-only folder cannot be given another parent, but it can be copied.
    if (codeOf(error) === "EXDEV" || codeOf(error) === "EACCES") return false;
    throw error;
  }
}

/** `copies` holds the first copy of each file that has several names. */
function copyTree(from: Buffer, to: Buffer, copies: Map<bigint, Buffer>): void {
  const stats = fs.lstatSync(from, { bigint: true });
  const twin = copies.get(stats.ino);
  if (stats.isDirectory()) {
    fs.mkdirSync(to, { mode: 0o700 });
    for (const name of namesIn(from)) copyTree(inside(from, name), inside(to, name), copies);
  } else if (stats.isSymbolicLink()) {
    fs.symlinkSync(fs.readlinkSync(from, "buffer"), to);
  } else if (!stats.isFile()) {
    throw refuse("It holds a pipe, a socket or a device, which cannot be copied to another file system");
  } else if (twin) {
    fs.linkSync(twin, to);
  } else {
    fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL);
    flush(to);
    if (stats.nlink > 1n) copies.set(stats.ino, to);
  }
  if (process.getuid?.() === 0) fs.lchownSync(to, Number(stats.uid), Number(stats.gid));
  if (!stats.isSymbolicLink()) fs.chmodSync(to, Number(stats.mode & 0o7777n));
  fs.lutimesSync(to, secondsOf(stats.atimeNs), secondsOf(stats.mtimeNs));
}

/** The original is about to be removed. */
function flush(path: Buffer): void {
  const file = fs.openSync(path, "r");
  try {
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** The middle of its microsecond, so that a float's rounding stays within it. */
function secondsOf(nanoseconds: bigint): number {
  return (Number(nanoseconds / 1000n) + 0.5) / 1e6;
}
