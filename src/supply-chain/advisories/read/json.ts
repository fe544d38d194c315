/** Reads JSON Lines, a JSON document, or several documents one after another. */
import { ADVISORY_LIMITS } from "../limits.ts";
import type { ByteSource } from "./byte-source.ts";
import { type ImportItem, tooLarge } from "./item.ts";
import { readLinePieces, readLines, readText } from "./lines.ts";
import { createRecordStream, type RecordStream } from "./record-stream.ts";

const { documentBytes } = ADVISORY_LIMITS;
/** Up to this size, text is parsed in one go, which is faster and takes up to 50 times its size. */
const SMALL_BYTES = 512 * 1024;

export function parseJsonItem(text: string, place: string): ImportItem {
  try {
    return { place, value: JSON.parse(text.trim()) };
  } catch {
    // The parser's own message quotes the text, which may hold a secret.
    return { place, reason: "not valid JSON" };
  }
}

/** `head` is the start of the text, trimmed. */
export function readJson(source: ByteSource, name: string, head: string): Iterable<ImportItem> {
  return isJsonLines(source, head) ? readJsonLines(source, name) : readDocument(source, name);
}

function* readJsonLines(source: ByteSource, name: string): Generator<ImportItem> {
  let line = "";
  let stream: RecordStream | undefined;
  for (const [number, piece, endsLine] of readLinePieces(source)) {
    const place = `${name}, line ${number}`;
    line += piece;
    if (line.length > SMALL_BYTES) stream ??= createRecordStream(place);
    if (stream) yield* stream.write(line, endsLine);
    else if (endsLine && line.trim()) yield parseJsonItem(line, place);
    if (stream || endsLine) line = "";
    if (endsLine) stream = undefined;
  }
}

/** In JSON Lines, one of the first lines is a whole object. The first lines of a document hold only the start of one. */
function isJsonLines(source: ByteSource, head: string): boolean {
  if (head.startsWith("[")) return false;
  if (!head.startsWith("{")) return true;
  const [first = "", ...next] = readLines(source)
    .take(3)
    .map(([, text]) => text.trim());
  if (next.length === 0 || /[[{,]$/.test(first)) return false;
  return [first, ...next].some((line) => line.startsWith("{") && line.endsWith("}"));
}

function* readDocument(source: ByteSource, name: string): Generator<ImportItem> {
  if (source.size > documentBytes) throw tooLarge("the document, which is not JSON Lines,", documentBytes);
  if (source.size <= SMALL_BYTES) return yield parseSmallDocument([...readText(source)].join(""), name);
  const stream = createRecordStream(name);
  for (const text of readText(source)) yield* stream.write(text, false);
  yield* stream.write("", true);
}

function parseSmallDocument(text: string, name: string): ImportItem {
  const item = parseJsonItem(text, name);
  if ("value" in item) return item;
  // It may be records that were printed one after another, as by `cat *.json` or `jq`.
  const { values, error, done } = Bun.JSONL.parseChunk(`${text.trim().replace(/[\r\n]+(?!\{)/g, " ")}\n`);
  if (done && !error) return { place: name, value: values };
  return { place: name, reason: error ? "not valid JSON" : "not valid JSON: it is cut short" };
}
