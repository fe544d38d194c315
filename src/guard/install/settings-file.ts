/** Reads and writes a file that belongs to an agent, keeping its byte order mark, mode, owner and symbolic link. */

import {
  accessSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readlinkSync,
  realpathSync,
  rmdirSync,
  rmSync,
  statSync,
} from "node:fs";
import { dirname, resolve } from "node:path";
import { cannotRead, describeFileError, isWithin, readFileWithin, replaceFile } from "../../base/files/mod.ts";
import { codeOf, SecopsError } from "../../base/mod.ts";

const BOM = "\uFEFF";

export interface SettingsFile {
  path: string;
  /** Without the byte order mark. Undefined if there is no such file. */
  text: string | undefined;
  hasBom: boolean;
}

export function readSettingsFile(path: string): SettingsFile {
  let bytes: Buffer;
  try {
    if (!statSync(path).isFile()) throw new Error("it is not a regular file");
    bytes = readFileWithin(path);
  } catch (cause) {
    if (codeOf(cause) === "ENOENT") return { path, text: undefined, hasBom: false };
    throw cannotRead(path, describeFileError(cause), cause);
  }
  const text = bytes.toString("utf8");
  if (!bytes.equals(Buffer.from(text)) || text.includes("\0")) throw cannotRead(path, "it is not saved as UTF-8");
  const hasBom = text.startsWith(BOM);
  return { path, text: hasBom ? text.slice(BOM.length) : text, hasBom };
}

/** The file that a path leads to, which need not exist yet. */
function followLinks(path: string): string {
  if (!lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink()) return path;
  return followLinks(resolve(realpathSync(dirname(path)), readlinkSync(path)));
}

export function isLink(path: string): boolean {
  return followLinks(path) !== path;
}

function changeFile<Value>(path: string, change: (target: string) => Value): Value {
  try {
    const target = followLinks(path);
    // A rename would replace even a file that its owner has made read-only.
    if (existsSync(target)) accessSync(target, constants.W_OK);
    return change(target);
  } catch (cause) {
    if (cause instanceof SecopsError) throw cause;
    throw new SecopsError(`Cannot write ${path}: ${describeFileError(cause)}`, { cause });
  }
}

/** Returns the outermost folder that it had to create. */
export function writeSettingsFile({ path, hasBom }: SettingsFile, text: string): string | undefined {
  return changeFile(path, (target) => {
    const createdFolder = mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    replaceFile(target, [hasBom ? BOM + text : text], { keepAccess: true });
    return createdFolder;
  });
}

/** Also removes the folders up to `createdFolder`, as far as they are empty. */
export function removeSettingsFile(path: string, createdFolder: string | undefined): void {
  changeFile(path, (target) => {
    rmSync(target);
    if (createdFolder === undefined) return;
    for (let folder = dirname(target); isWithin(folder, createdFolder); folder = dirname(folder)) {
      if (lstatSync(folder).isSymbolicLink() || readdirSync(folder).length > 0) return;
      rmdirSync(folder);
    }
  });
}
