/** Reads a manifest a piece at a time, so that a large one is never held in memory. */
import { statSync } from "node:fs";
import { cannotRead, decodeChunks, describeFileError, detectEncoding, readChunks } from "../../base/files/mod.ts";
import { collectGarbageEagerly } from "../../base/memory/mod.ts";
import { MIB } from "../../base/mod.ts";
import { createBudget } from "../../base/parsing/mod.ts";
import { errorAtLine, lineAt, MANIFEST_LIMITS, type ManifestFile } from "./manifest.ts";

const CONFLICT = /^(?:<{7}|>{7})(?: |$)|^={7}$/m;
const CHUNK_BYTES = 64 * 1024;
const HEAD_LENGTH = MIB / 2;

function* readBytes(path: string): Generator<Uint8Array> {
  for (const chunk of readChunks(path, CHUNK_BYTES)) {
    yield chunk;
    collectGarbageEagerly();
  }
}

/** Concatenated files keep their byte order marks, and text pasted from a web page may have no-break spaces. */
function clean(text: string): string {
  return text
    .replace(/\r\n?/g, "\n")
    .replace(/^\uFEFF/gm, "")
    .replaceAll("\u00A0", " ");
}

/** Names and versions are ASCII, so a comment in an old code page is no reason to refuse the file. */
function* readText(path: string): Generator<string> {
  const [start = Buffer.alloc(0)] = readBytes(path);
  let rest = "";
  for (const chunk of decodeChunks(readBytes(path), detectEncoding(start))) {
    const text = rest + chunk;
    const end = text.lastIndexOf("\n") + 1 || text.slice(0, -1).lastIndexOf("\r") + 1 || text.length - 1;
    yield clean(text.slice(0, end));
    rest = text.slice(end);
  }
  yield clean(rest);
}

/** Opens a manifest, and refuses what is wrong in any format: binary content and unresolved merge conflicts. */
export function readManifestFile(path: string, budget = createBudget()): ManifestFile {
  const file = { path, head: "", length: 0, lastLine: 0, budget, chunks: () => readText(path) };
  try {
    const stats = statSync(path);
    if (!stats.isFile() && !stats.isDirectory()) throw cannotRead(path, "it is not a regular file");
    if (stats.size > MANIFEST_LIMITS.mib * MIB) throw cannotRead(path, `it is larger than ${MANIFEST_LIMITS.mib} MiB`);
    let linesBefore = 0;
    for (const text of file.chunks()) {
      const line = (offset: number): number => linesBefore + lineAt(text, offset);
      const zero = text.indexOf("\0");
      if (zero >= 0) throw errorAtLine(path, line(zero), "it is not text, or it mixes UTF-8 and UTF-16");
      const conflict = CONFLICT.exec(text);
      if (conflict) throw errorAtLine(path, line(conflict.index), "a merge conflict is not resolved");
      const end = text.trimEnd().length;
      if (end > 0) file.lastLine = line(end);
      if (file.length < HEAD_LENGTH) file.head += text;
      file.length += text.length;
      linesBefore = line(text.length) - 1;
    }
    return file;
  } catch (error) {
    throw error instanceof Error && "syscall" in error ? cannotRead(path, describeFileError(error), error) : error;
  }
}

export function readNonEmptyFile(path: string): ManifestFile {
  const source = readManifestFile(path);
  if (source.lastLine === 0) throw cannotRead(path, "it is empty");
  return source;
}

/** Each line up to the last that is not blank, with its number. */
export function* readLines(source: ManifestFile): Generator<[number: number, text: string]> {
  let [number, rest] = [0, ""];
  for (const chunk of source.chunks()) {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    if (lines[0].length > MANIFEST_LIMITS.lineMib * MIB)
      throw errorAtLine(source.path, number + 1, `it is longer than ${MANIFEST_LIMITS.lineMib} MiB`);
    rest = lines.pop() ?? "";
    for (const line of lines) {
      if (++number > source.lastLine) return;
      yield [number, line];
    }
  }
  if (number < source.lastLine) yield [number + 1, rest];
}

/** Counts a piece of a line that a reader keeps. It is copied, because a substring keeps its whole chunk in memory. */
export function keepText({ budget }: ManifestFile, text: string): string {
  budget.spend(text.length);
  return Buffer.from(text).toString();
}
