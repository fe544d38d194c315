/** The files in the data folder that hold text from agents. */
import { dirname, extname, join } from "node:path";
import {
  cannotRead,
  createStampedFile,
  decodeChunks,
  describeFileError,
  readChunks,
  replaceFile,
} from "../../base/files/mod.ts";
import { collectGarbageIfLarge } from "../../base/memory/mod.ts";
import { isFields, parseJson } from "../../base/mod.ts";
import { decisionId, GUARD_LOG } from "../../runtimes/guard-exports.ts";
import type { Masker } from "./masker.ts";
import type { StoredRecord } from "./strings.ts";

const PATTERNS = [
  "findings*.json",
  "findings/OCF-*.json",
  "openclaw/replay/*.jsonl",
  "openclaw/logs/*",
  `${GUARD_LOG.folder}/*.jsonl`,
  "guard/sessions/*.json",
  "guard/allowances/blocked/*.json",
];

export function listFiles(dataDir: string): string[] {
  return PATTERNS.flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd: dataDir, absolute: true })].sort());
}

/** The lines with their line ends, a chunk of the file at a time. */
function* readLines(path: string): Generator<string[]> {
  let rest = "";
  try {
    for (const text of decodeChunks(readChunks(path), "utf-8")) {
      const lines = text.split("\n");
      lines[0] = rest + lines[0];
      rest = lines.pop() ?? "";
      yield lines.map((line) => `${line}\n`);
      collectGarbageIfLarge();
    }
  } catch (cause) {
    throw cannotRead(path, describeFileError(cause), cause);
  }
  yield [rest];
}

function toRecord(path: string, line: string): StoredRecord {
  return [[line, extname(path).startsWith(".json") || line.startsWith("{") ? "json" : "text"]];
}

export function searchFile(path: string, masker: Masker): void {
  for (const lines of readLines(path)) for (const line of lines) masker.learn(toRecord(path, line));
}

/** A decision's ID is a hash of its text, and a scan would count it again if that changed. */
function keepDecisionId(line: string, masked: string): string {
  const [before, after] = [parseJson(line), parseJson(masked)];
  return isFields(before) && isFields(after) ? `${JSON.stringify({ ...after, id: decisionId(before) })}\n` : masked;
}

/** Returns whether the file changed. It keeps its modification time, which tells when the last scan ran. */
export function maskFile(dataDir: string, path: string, masker: Masker): boolean {
  const mask = (line: string): string | undefined => masker.mask(toRecord(path, line))?.[0];
  if (!readLines(path).some((lines) => lines.some(mask))) return false;
  const isGuardLog = dirname(path) === join(dataDir, GUARD_LOG.folder);
  // Hooks append to the newest file, and a line that they add to this one now would be lost.
  if (isGuardLog) createStampedFile(dirname(path), ".jsonl");
  const maskLine = (line: string): string => {
    const masked = mask(line);
    return masked && isGuardLog ? keepDecisionId(line, masked) : (masked ?? line);
  };
  replaceFile(
    path,
    readLines(path).map((lines) => lines.map(maskLine).join("")),
    { keepTime: true },
  );
  return true;
}
