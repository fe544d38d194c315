/** The `.sha256` file next to a backup, in the format that `sha256sum -c` reads. */
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { readTextFile, replaceFile } from "../../base/files/mod.ts";
import { SecopsError } from "../../base/mod.ts";

export function checksumPath(file: string): string {
  return `${file}.sha256`;
}

/** The line names the file without its folder, so that the two can be moved together. */
export function writeChecksum(file: string, sha256: string): void {
  const name = basename(file);
  const escaped = name.replaceAll("\\", "\\\\").replaceAll("\n", "\\n");
  replaceFile(checksumPath(file), [`${escaped === name ? "" : "\\"}${sha256}  ${escaped}\n`]);
}

/** Undefined when the file has no `.sha256` file. */
export function readChecksum(file: string): string | undefined {
  const path = checksumPath(file);
  if (!existsSync(path)) return undefined;
  const text = readTextFile(path, { maxMib: 1, lossy: true }).trim();
  // The optional prefix is the format of BSD's tools, OpenSSL and `sha256sum --tag`.
  const sha256 = /^\\?(?:SHA2?-?256 ?\(.*\) ?= )?([\da-f]{64})(?:\s|$)/i.exec(text)?.[1];
  if (sha256 === undefined) throw new SecopsError(`Cannot read ${path}: it does not start with a SHA-256`);
  return sha256.toLowerCase();
}
