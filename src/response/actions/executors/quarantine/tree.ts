/** Fingerprints, copies and moves a file or a folder exactly, without following any symbolic link in it. */

import * as fs from "node:fs";
import { startSha256 } from "../../../../base/hash/mod.ts";
import { codeOf } from "../../../../base/mod.ts";
import { invalidRequest } from "../../errors.ts";
import { hashFile, joinBytes, listNames, pathExists, removeTree } from "../files.ts";

const MAX_ENTRIES = 200_000;
const MAX_GIB = 2;

export interface Tree {
  fingerprint: string;
  entries: number;
  bytes: number;
}

/**
 * The source or the destination of a move. `temporary` is beside `path`, and holds a tree that is half copied or half
 * removed.
 */
export interface TreeLocation {
  path: string;
  temporary: string;
}

/**
 * The fingerprint covers names, types, modes, contents, link targets and modification times. Times count in whole
 * seconds, which every file system keeps. Stored plans hold fingerprints, so what is hashed must not change.
 */
export function readTree(root: string): Tree {
  const hasher = startSha256();
  let [entries, bytes] = [0, 0];
  function visit(path: Buffer): void {
    const stats = fs.lstatSync(path, { bigint: true });
    bytes += stats.isFile() ? Number(stats.size) : 0;
    if (++entries > MAX_ENTRIES || bytes > MAX_GIB * 2 ** 30) {
      throw invalidRequest(`it holds more than ${MAX_ENTRIES} entries or ${MAX_GIB} GiB`);
    }
    const names = stats.isDirectory() ? listNames(path) : [];
    const content = stats.isFile() ? hashFile(path) : stats.isSymbolicLink() ? fs.readlinkSync(path, "hex") : "";
    const listed = names.map((name) => name.toString("hex"));
    hasher.update(`${stats.mode} ${stats.mtimeNs / 1_000_000_000n} ${content} ${listed}\n`);
    for (const name of names) visit(joinBytes(path, name));
  }
  visit(Buffer.from(root));
  return { fingerprint: hasher.digest("hex"), entries, bytes };
}

export function matchesFingerprint(path: string, fingerprint: string): boolean {
  try {
    return readTree(path).fingerprint === fingerprint;
  } catch {
    return false;
  }
}

/** One of the two locations always holds the whole tree, so calling this again finishes an interrupted move. */
export function moveTree(from: TreeLocation, to: TreeLocation, fingerprint: string): void {
  removeTree(to.temporary);
  removeTree(from.temporary);
  if (!pathExists(from.path)) return;
  if (!pathExists(to.path)) {
    if (tryRename(from.path, to.path)) {
      if (matchesFingerprint(to.path, fingerprint)) return;
      fs.renameSync(to.path, from.path);
      throw invalidRequest("It changed while it was being moved, and was left where it was");
    }
    try {
      copyTree(Buffer.from(from.path), Buffer.from(to.temporary), new Map());
      if (!matchesFingerprint(to.temporary, fingerprint))
        throw invalidRequest("Its copy differs from it, so it was left where it was");
      fs.renameSync(to.temporary, to.path);
    } finally {
      removeTree(to.temporary);
    }
  }
  if (!matchesFingerprint(to.path, fingerprint)) throw invalidRequest("Something else is now at its destination");
  fs.renameSync(from.path, from.temporary);
  removeTree(from.temporary);
}

function tryRename(from: string, to: string): boolean {
  try {
    fs.renameSync(from, to);
    return true;
  } catch (error) {
    // Another file system (EXDEV), or a read-only folder (EACCES), rules out a rename but not a copy.
    if (codeOf(error) === "EXDEV" || codeOf(error) === "EACCES") return false;
    throw error;
  }
}

/** `copies` maps the inode of each hard-linked file to its first copy, so that the links are kept. */
function copyTree(from: Buffer, to: Buffer, copies: Map<bigint, Buffer>): void {
  const stats = fs.lstatSync(from, { bigint: true });
  const firstCopy = copies.get(stats.ino);
  if (stats.isDirectory()) {
    fs.mkdirSync(to, { mode: 0o700 });
    for (const name of listNames(from)) copyTree(joinBytes(from, name), joinBytes(to, name), copies);
  } else if (stats.isSymbolicLink()) {
    fs.symlinkSync(fs.readlinkSync(from, "buffer"), to);
  } else if (!stats.isFile()) {
    throw invalidRequest("It holds a pipe, a socket or a device, which cannot be copied to another file system");
  } else if (firstCopy) {
    fs.linkSync(firstCopy, to);
  } else {
    fs.copyFileSync(from, to, fs.constants.COPYFILE_EXCL);
    syncToDisk(to);
    if (stats.nlink > 1n) copies.set(stats.ino, to);
  }
  if (process.getuid?.() === 0) fs.lchownSync(to, Number(stats.uid), Number(stats.gid));
  if (!stats.isSymbolicLink()) fs.chmodSync(to, Number(stats.mode & 0o7777n));
  fs.lutimesSync(to, toSeconds(stats.atimeNs), toSeconds(stats.mtimeNs));
}

/** The copy must be on the disk before the original is removed. */
function syncToDisk(path: Buffer): void {
  const file = fs.openSync(path, "r");
  try {
    fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/**
 * Aims at the middle of the microsecond, so that floating-point rounding cannot move the time into the next or the
 * last.
 */
function toSeconds(nanoseconds: bigint): number {
  return (Number(nanoseconds / 1000n) + 0.5) / 1e6;
}
