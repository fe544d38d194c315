import { readFileSync } from "node:fs";
import { SecopsError } from "../contracts/mod.ts";

/** A value of a file, with where it stands: `line 3` or `index 2`. */
export interface PlacedRecord {
  value: unknown;
  place: string;
}

const UNREADABLE: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder",
  EACCES: "permission denied",
};

export function cannotRead(path: string, problem: string, cause?: unknown): SecopsError {
  return new SecopsError(`Cannot read ${path}: ${problem}`, { cause });
}

/** The items of a JSON array, or the values of JSON Lines. */
export function* readJsonRecords(path: string): Generator<PlacedRecord> {
  const text = readText(path).replace(/\r\n?/g, "\n");
  if (text.trimStart().startsWith("[")) {
    yield* parseArray(path, text).map((value, index) => ({ value, place: `index ${index}` }));
    return;
  }
  for (const [index, line] of text.split("\n").entries()) {
    // Trimming also takes the byte order marks that joining files leaves inside.
    if (line.trim() === "") continue;
    const place = `line ${index + 1}`;
    yield { value: parseLine(path, line.trim(), place), place };
  }
}

function readText(path: string): string {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (cause) {
    const { code = "", message } = cause as NodeJS.ErrnoException;
    throw cannotRead(path, UNREADABLE[code] ?? message, cause);
  }
  const encoding = encodingOf(bytes);
  try {
    return new TextDecoder(encoding as Bun.Encoding, { fatal: true }).decode(bytes);
  } catch (cause) {
    const lines = new TextDecoder(encoding as Bun.Encoding).decode(bytes).split("\n");
    const line = lines.findIndex((text) => text.includes("\uFFFD")) + 1;
    throw cannotRead(path, `line ${line}: not valid ${encoding.toUpperCase()}. Save the file as UTF-8`, cause);
  }
}

/** JSON starts with an ASCII character, so UTF-16 shows by its zero byte even with no byte order mark. */
function encodingOf([first, second]: Buffer): string {
  if (first === 0 || (first === 0xfe && second === 0xff)) return "utf-16be";
  return second === 0 || (first === 0xff && second === 0xfe) ? "utf-16le" : "utf-8";
}

/** The parser's own message is left out, as it quotes text that may be part of a secret. */
function parseLine(path: string, line: string, place: string): unknown {
  try {
    return JSON.parse(line);
  } catch (cause) {
    throw cannotRead(path, `${place}: not valid JSON. Expected one object on each line, or one JSON array`, cause);
  }
}

function parseArray(path: string, text: string): unknown[] {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw cannotRead(path, `line ${faultyLine(text)}: the array is not valid JSON`, cause);
  }
}

/** `JSON.parse` gives no position, so this looks for the first line after which the text can no longer become JSON. */
function faultyLine(text: string): number {
  const lines = text.trimEnd().split("\n");
  let [sound, faulty] = [0, lines.length];
  while (faulty - sound > 1) {
    const middle = (sound + faulty) >> 1;
    if (Bun.JSONL.parseChunk(`${lines.slice(0, middle).join(" ")} `).error) faulty = middle;
    else sound = middle;
  }
  return faulty;
}
