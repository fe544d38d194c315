import { cannotRead, readTextFile } from "../../base/files/mod.ts";
import { explainTooManyValues } from "../../base/large-json/mod.ts";

const MAX_MIB = 16;

/** A value read from a file, and its location there, such as `line 3` or `index 2`. */
export interface LocatedRecord {
  value: unknown;
  location: string;
}

/** The items of a JSON array, or the values of JSON Lines. */
export function* readJsonRecords(path: string): Generator<LocatedRecord> {
  const text = readTextFile(path, { maxMib: MAX_MIB, allowsPipe: true });
  const problem = explainTooManyValues(text);
  if (problem) throw cannotRead(path, problem);
  if (text.trimStart().startsWith("[")) {
    yield* parseArray(path, text).map((value, index) => ({ value, location: `index ${index}` }));
    return;
  }
  for (const [index, line] of text.split("\n").entries()) {
    // Trimming also removes the byte order marks that are left inside concatenated files.
    if (line.trim() === "") continue;
    const location = `line ${index + 1}`;
    yield { value: parseLine(path, line.trim(), location), location };
  }
}

/** The parser's own message is left out, as it quotes text that may be part of a secret. */
function parseLine(path: string, line: string, location: string): unknown {
  try {
    return JSON.parse(line);
  } catch (cause) {
    throw cannotRead(path, `${location}: not valid JSON. Expected one object on each line, or one JSON array`, cause);
  }
}

function parseArray(path: string, text: string): unknown[] {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw cannotRead(path, `line ${findInvalidLine(text)}: the array is not valid JSON`, cause);
  }
}

/** `JSON.parse` gives no position, so this looks for the first line after which the text can no longer become JSON. */
function findInvalidLine(text: string): number {
  const lines = text.trimEnd().split("\n");
  let [valid, invalid] = [0, lines.length];
  while (invalid - valid > 1) {
    const middle = (valid + invalid) >> 1;
    if (Bun.JSONL.parseChunk(`${lines.slice(0, middle).join(" ")} `).error) invalid = middle;
    else valid = middle;
  }
  return invalid;
}
