import { readFileSync, statSync } from "node:fs";
import { codeOf, messageOf, SecopsError } from "../mod.ts";
import { decodeText, detectEncoding } from "./text-encoding.ts";

export interface TextFileOptions {
  /** With a limit, only a regular file is read, since a pipe or a device has no size and may never end. */
  maxMib?: number;
  /** Replace bytes that are not valid in the encoding, instead of refusing the file. */
  lossy?: boolean;
}

const FILE_ERRORS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

export function cannotRead(path: string, problem: string, cause?: unknown): SecopsError {
  return new SecopsError(`Cannot read ${path}: ${problem}`, { cause });
}

/** Says in plain words why a file could not be read. */
export function describeFileError(error: unknown): string {
  return FILE_ERRORS[codeOf(error)] ?? messageOf(error);
}

/** A file's text, whether saved as UTF-8 or UTF-16, with no byte order mark and with `\n` for every line break. */
export function readTextFile(path: string, { maxMib, lossy = false }: TextFileOptions = {}): string {
  const bytes = readBytes(path, maxMib);
  try {
    return decodeText(bytes, { lossy });
  } catch (cause) {
    const lines = decodeText(bytes).split("\n");
    const line = lines.findIndex((text) => text.includes("\uFFFD")) + 1;
    throw cannotRead(
      path,
      `line ${line}: not valid ${detectEncoding(bytes).toUpperCase()}. Save the file as UTF-8`,
      cause,
    );
  }
}

function readBytes(path: string, maxMib: number | undefined): Buffer {
  try {
    if (maxMib !== undefined) {
      const stats = statSync(path);
      if (!stats.isFile() && !stats.isDirectory()) throw new Error("it is not a regular file");
      if (stats.size > maxMib * 2 ** 20) throw new Error(`it is larger than ${maxMib} MiB`);
    }
    return readFileSync(path);
  } catch (cause) {
    throw cannotRead(path, describeFileError(cause), cause);
  }
}
