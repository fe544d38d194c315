import { cannotRead, readSavedText } from "../../base/files/mod.ts";

/** A value of a file, with where it stands: `line 3` or `index 2`. */
export interface PlacedRecord {
  value: unknown;
  place: string;
}

/** The items of a JSON array, or the values of JSON Lines. */
export function* readJsonRecords(path: string): Generator<PlacedRecord> {
  const text = readSavedText(path);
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
