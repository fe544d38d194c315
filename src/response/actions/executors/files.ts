/** File operations for executors, which must not follow a symbolic link or overwrite a file by accident. */

import * as fs from "node:fs";
import { dirname, join, resolve } from "node:path";
import { startSha256 } from "../../../base/hash/mod.ts";
import type { Config } from "../../../base/settings/mod.ts";

const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK } = fs.constants;

/** Also true for a broken symbolic link. */
export function pathExists(path: string): boolean {
  return fs.lstatSync(path, { throwIfNoEntry: false }) !== undefined;
}

export function tryRealPath(path: string): string | undefined {
  try {
    return fs.realpathSync(path);
  } catch {
    return undefined;
  }
}

export function absolutePath(typed: string, { home }: Config): string {
  return resolve(typed.replace(/^~(?=\/|$)/, () => home));
}

/** The folder that the setting names, or by default `name` in the data folder. */
export function configuredFolder(config: Config, setting: `SECOPS_${string}`, name: string): string {
  return absolutePath(config.setting(setting) ?? join(config.dataDir, name), config);
}

export function hashFile(path: fs.PathLike): string {
  const file = fs.openSync(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK);
  try {
    const hasher = startSha256();
    const buffer = Buffer.allocUnsafe(64 * 1024);
    for (let size = fs.readSync(file, buffer); size > 0; size = fs.readSync(file, buffer)) {
      hasher.update(buffer.subarray(0, size));
    }
    return hasher.digest("hex");
  } finally {
    fs.closeSync(file);
  }
}

/**
 * The text of a file that an executor wrote. Undefined if the path is free; empty if it is not a file, or too large to
 * be ours.
 */
export function readOwnFile(path: string): string | undefined {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  return stats && (stats.isFile() && stats.size < 2 ** 23 ? fs.readFileSync(path, "utf8") : "");
}

/** The temporary name of an action's file while it is being written. */
export function draftPath(path: string, action: string): string {
  return join(dirname(path), `.${action}.secops-draft`);
}

interface WriteOptions {
  action: string;
  mode: number;
  replace?: boolean;
}

/** The file appears whole or not at all. Throws if the path exists, unless `replace` is set. */
export function writeFileAtomically(path: string, text: string, { action, mode, replace = false }: WriteOptions): void {
  const draft = draftPath(path, action);
  fs.mkdirSync(dirname(path), { recursive: true, mode: mode & 0o044 ? 0o755 : 0o700 });
  fs.rmSync(draft, { force: true });
  try {
    fs.writeFileSync(draft, text, { flag: "wx", mode, flush: true });
    (replace ? fs.renameSync : fs.linkSync)(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

/** The names are bytes, since a file name need not be valid UTF-8. */
export function listNames(folder: Buffer): Buffer[] {
  return fs
    .readdirSync(folder, { encoding: "buffer" })
    .map((name) => Buffer.from(name))
    .sort(Buffer.compare);
}

export function joinBytes(folder: Buffer, name: Buffer): Buffer {
  return Buffer.concat([folder, Buffer.from("/"), name]);
}

/** Removes read-only folders too. */
export function removeTree(path: string | Buffer): void {
  const stats = fs.lstatSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) {
    if ((stats.mode & 0o700) !== 0o700) fs.chmodSync(path, 0o700);
    const folder = Buffer.from(path);
    for (const name of listNames(folder)) removeTree(joinBytes(folder, name));
    fs.rmdirSync(path);
  } else if (stats) fs.unlinkSync(path);
}
