import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { codeOf, MIB, messageOf, SecopsError } from "../mod.ts";
import { decodeText, detectEncoding } from "./text-encoding.ts";

export interface TextFileOptions {
  /** 16 by default. */
  maxMib?: number;
  /** Reads a pipe or a device too, as far as the limit. Otherwise it is refused, since it may never end. */
  allowsPipe?: boolean;
  /** Replace bytes that are not valid in the encoding, instead of refusing the file. */
  lossy?: boolean;
}

const DEFAULT_MAX_MIB = 16;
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
export function readTextFile(
  path: string,
  { maxMib = DEFAULT_MAX_MIB, lossy = false, allowsPipe }: TextFileOptions = {},
): string {
  const bytes = readOrExplain(path, { maxMib, allowsPipe });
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

function readOrExplain(path: string, options: TextFileOptions): Buffer {
  try {
    return readFileWithin(path, options);
  } catch (cause) {
    throw cannotRead(path, describeFileError(cause), cause);
  }
}

/** `readFileSync` that refuses a file by its size before it reads any of it. Its errors do not name the file. */
export function readFileWithin(path: string, { maxMib = DEFAULT_MAX_MIB, allowsPipe }: TextFileOptions = {}): Buffer {
  const stats = statSync(path);
  const isStream = !stats.isFile() && !stats.isDirectory();
  if (isStream && !allowsPipe) throw new Error("it is not a regular file");
  const streamed = isStream ? readStart(path, maxMib * MIB + 1) : undefined;
  if ((streamed?.length ?? stats.size) > maxMib * MIB) throw new Error(`it is larger than ${maxMib} MiB`);
  return streamed ?? readFileSync(path);
}

function readStart(path: string, maxBytes: number): Buffer {
  const file = openSync(path, "r");
  const bytes = Buffer.allocUnsafe(maxBytes);
  let length = 0;
  try {
    for (let count = 1; count > 0 && length < maxBytes; length += count)
      count = readSync(file, bytes, length, maxBytes - length, null);
  } finally {
    closeSync(file);
  }
  return bytes.subarray(0, length);
}
