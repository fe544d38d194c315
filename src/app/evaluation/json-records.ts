import { cannotRead, readTextPieces } from "../../base/files/mod.ts";
import { explainTooManyValues } from "../../base/large-json/mod.ts";
import { makeRoomToParse } from "../../base/memory/mod.ts";
import { MIB } from "../../base/mod.ts";
import {
  createJsonStream,
  eachItem,
  JsonSyntaxError,
  keepIf,
  LimitError,
  PARSE_LIMITS,
  WHOLE,
} from "../../base/parsing/mod.ts";

/** The stream would cut a longer string without a word. */
const MAX_RECORD_LENGTH = PARSE_LIMITS.stringLength;
const TOO_LONG = `it is larger than about ${MAX_RECORD_LENGTH / MIB} MiB`;

/** Takes a value read from a file, and its location there, such as `line 3` or `index 2`. */
type OnRecord = (value: unknown, location: string) => void;

interface RecordParser {
  write(text: string): void;
  end(): void;
}

/** Passes on the items of a JSON array, or the values of JSON Lines, and holds only one at a time. */
export function readJsonRecords(path: string, maxMib: number, onRecord: OnRecord): void {
  const lines = createLineParser(path, onRecord);
  const array = createArrayParser(path, onRecord);
  let parser: RecordParser | undefined;
  for (const piece of readTextPieces(path, maxMib)) {
    const first = parser ? undefined : piece.trimStart()[0];
    if (first) parser = first === "[" ? array : lines;
    // Until the format is known, both count the blank lines.
    for (const each of parser ? [parser] : [lines, array]) each.write(piece);
  }
  parser?.end();
}

function createLineParser(path: string, onRecord: OnRecord): RecordParser {
  let [number, unfinished] = [1, ""];

  function write(text: string): void {
    for (const [index, part] of text.split("\n").entries()) {
      if (index > 0) end();
      unfinished += part;
      if (unfinished.length > MAX_RECORD_LENGTH) throw cannotRead(path, `line ${number}: ${TOO_LONG}`);
    }
  }

  function end(): void {
    // Trimming also removes the byte order marks that are left inside concatenated files.
    const line = unfinished.trim();
    if (line !== "") onRecord(parseLine(path, line, `line ${number}`), `line ${number}`);
    number++;
    unfinished = "";
  }

  return { write, end };
}

/** The parser's own message is left out, as it quotes text that may be part of a secret. */
function parseLine(path: string, line: string, location: string): unknown {
  const problem = explainTooManyValues(line);
  if (problem) throw cannotRead(path, `${location}: ${problem}`);
  makeRoomToParse(line);
  try {
    return JSON.parse(line);
  } catch (cause) {
    throw cannotRead(path, `${location}: not valid JSON. Expected one object on each line, or one JSON array`, cause);
  }
}

function createArrayParser(path: string, onRecord: OnRecord): RecordParser {
  /** `length` is that of the pieces which hold the unfinished item. */
  let [index, length, pieceLength] = [0, 0, 0];
  const stream = createJsonStream(
    eachItem(
      keepIf(WHOLE, (value) => {
        onRecord(value, `index ${index++}`);
        length = pieceLength;
        return false;
      }),
    ),
  );

  function explainErrors(parse: () => void): void {
    try {
      parse();
    } catch (cause) {
      if (cause instanceof JsonSyntaxError)
        throw cannotRead(path, `line ${cause.line}: the array is not valid JSON`, cause);
      throw cause instanceof LimitError ? cannotRead(path, `index ${index}: ${cause.message}`, cause) : cause;
    }
  }

  return {
    write: (text) =>
      explainErrors(() => {
        pieceLength = text.length;
        length += pieceLength;
        if (length > MAX_RECORD_LENGTH) throw new LimitError(TOO_LONG);
        stream.write(text);
      }),
    end: () =>
      explainErrors(() => {
        if (stream.end().length > 1) throw cannotRead(path, "the array is not valid JSON: more follows its end");
      }),
  };
}
