import { readFileSync, statSync } from "node:fs";
import { codeOf, messageOf, SecopsError } from "../mod.ts";

export interface SavedTextOptions {
  /** With a limit, only a regular file is read, since a pipe or a device has no size and may never end. */
  maxMib?: number;
  /** Replace bytes that are not of the encoding, rather than refuse the file. */
  lossy?: boolean;
}

const UNREADABLE: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

export function cannotRead(path: string, problem: string, cause?: unknown): SecopsError {
  return new SecopsError(`Cannot read ${path}: ${problem}`, { cause });
}

/** Why the file system refused, in plain words. */
export function whyUnreadable(error: unknown): string {
  return UNREADABLE[codeOf(error)] ?? messageOf(error);
}

/** A file's text, whether saved as UTF-8 or UTF-16, with no byte order mark and with `\n` for every line break. */
export function readSavedText(path: string, { maxMib, lossy = false }: SavedTextOptions = {}): string {
  const bytes = readBytes(path, maxMib);
  try {
    return savedText(bytes, { lossy });
  } catch (cause) {
    const lines = savedText(bytes).split("\n");
    const line = lines.findIndex((text) => text.includes("\uFFFD")) + 1;
    throw cannotRead(path, `line ${line}: not valid ${encodingOf(bytes).toUpperCase()}. Save the file as UTF-8`, cause);
  }
}

/** The same, of bytes that are already read. Unless told otherwise it refuses none. */
export function savedText(bytes: Buffer, { lossy = true } = {}): string {
  return new TextDecoder(encodingOf(bytes) as Bun.Encoding, { fatal: !lossy }).decode(bytes).replace(/\r\n?/g, "\n");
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
    throw cannotRead(path, whyUnreadable(cause), cause);
  }
}

/** These files start with an ASCII character, so UTF-16 shows by its zero byte even with no byte order mark. */
export function encodingOf([first, second]: Buffer): string {
  if (first === 0 || (first === 0xfe && second === 0xff)) return "utf-16be";
  return second === 0 || (first === 0xff && second === 0xfe) ? "utf-16le" : "utf-8";
}
