/** Tells what a file is by its content, and reads it. */
import { gunzipSync } from "node:zlib";
import { codeOf, SecopsError } from "../../../base/mod.ts";
import { cleanProse } from "../fields.ts";
import { ADVISORY_LIMITS } from "../limits.ts";
import { type Bytes, bytesInMemory, decoderFor, textOf } from "./byte-source.ts";
import { epssColumns, epssItems, type Line } from "./epss-csv.ts";
import { type Item, orProblem, tooLarge } from "./item.ts";
import { isZip, zipEntries } from "./zip.ts";

const { documentBytes } = ADVISORY_LIMITS;
const HEAD_BYTES = 16 * 1024;
/** What is read of a folder or an archive, which may also hold a README, a licence or an index. */
const WANTED = /\.(?:json|jsonl|ndjson|zip)(?:\.gz)?$|epss[^/]*\.csv(?:\.gz)?$|\.csv\.gz$/i;

export function isWanted(name: string): boolean {
  return WANTED.test(name) && !/(?:^|\/)\.[^./]/.test(name);
}

export function itemsIn(bytes: Bytes, name: string): Iterable<Item> {
  const head = bytes.at(0, 4);
  if (isZip(head)) return archiveItems(bytes, name);
  return textItems(head[0] === 0x1f && head[1] === 0x8b ? gunzipped(bytes) : bytes, name);
}

function* archiveItems(bytes: Bytes, name: string): Generator<Item> {
  let wanted = 0;
  for (const entry of zipEntries(bytes)) {
    if (!isWanted(entry.name)) continue;
    wanted++;
    const place = `${name}, ${cleanProse(entry.name, 200)}`;
    yield* orProblem(place, () => {
      if (/\.(?:zip|gz)$/i.test(entry.name)) throw new SecopsError("an archive inside an archive is not read");
      return textItems(bytesInMemory(entry.read()), place);
    });
  }
  if (wanted === 0) throw new SecopsError("the archive holds no .json file");
}

function gunzipped(bytes: Bytes): Bytes {
  if (bytes.size > documentBytes) throw tooLarge("the gzip file", documentBytes);
  try {
    return bytesInMemory(gunzipSync(bytes.at(0, bytes.size), { maxOutputLength: documentBytes }));
  } catch (cause) {
    const isLarge = codeOf(cause) === "ERR_BUFFER_TOO_LARGE";
    throw isLarge ? tooLarge("what it holds", documentBytes) : new SecopsError("the gzip file is damaged or cut short");
  }
}

function parsed(text: string, place: string): Item {
  try {
    return { place, value: JSON.parse(text.trim()) };
  } catch {
    // The parser's own message quotes the text.
    return { place, reason: "not valid JSON" };
  }
}

function textItems(bytes: Bytes, name: string): Iterable<Item> {
  const first = bytes.at(0, HEAD_BYTES);
  const head = decoderFor(first).decode(first).trim();
  const whole = bytes.size <= HEAD_BYTES ? parsed(head, name) : undefined;
  if (whole && "value" in whole) return [whole];
  if (whole && head === "") throw new SecopsError("it is empty");
  if (!/^[[{]/.test(head)) {
    if (head.split(/[\r\n]+/, 20).some(epssColumns)) return epssItems(linesOf(bytes), name);
    if (!/^\{.*\}\s*$/m.test(head)) throw new SecopsError("it is not OSV or KEV in JSON, EPSS in CSV, or a zip of OSV");
  }
  return isJsonLines(bytes, head) ? lineItems(bytes, name) : [documentItem(bytes, name)];
}

/** By its first lines: one of them is a whole object, where a document has only the start of one. */
function isJsonLines(bytes: Bytes, head: string): boolean {
  if (head.startsWith("[")) return false;
  if (!head.startsWith("{")) return true;
  const [first = "", ...next] = linesOf(bytes)
    .take(3)
    .map(([, text]) => text.trim());
  if (next.length === 0 || /[[{,]$/.test(first)) return false;
  return [first, ...next].some((line) => line.startsWith("{") && line.endsWith("}"));
}

function documentItem(bytes: Bytes, name: string): Item {
  if (bytes.size > documentBytes) throw tooLarge("the document, which is not JSON Lines,", documentBytes);
  const text = [...textOf(bytes)].join("");
  const item = parsed(text, name);
  if ("value" in item) return item;
  // Records that were printed one after another, as `cat *.json` and `jq` leave them.
  const { values, error, done } = Bun.JSONL.parseChunk(`${text.trim().replace(/[\r\n]+(?!\{)/g, " ")}\n`);
  if (done && !error) return { place: name, value: values };
  return { place: name, reason: error ? "not valid JSON" : "not valid JSON: it is cut short" };
}

function* lineItems(bytes: Bytes, name: string): Generator<Item> {
  for (const [number, text] of linesOf(bytes)) yield parsed(text, `${name}, line ${number}`);
}

/** Those that are not blank. */
function* linesOf(bytes: Bytes): Generator<Line> {
  let [number, open, endedInReturn] = [1, "", false];
  for (const chunk of textOf(bytes)) {
    const pieces = (endedInReturn ? chunk.replace(/^\n/, "") : chunk).split(/\r\n?|\n/);
    endedInReturn = chunk.endsWith("\r");
    for (const [index, piece] of pieces.entries()) {
      open += piece;
      if (open.length > documentBytes) throw tooLarge(`line ${number}`, documentBytes);
      if (index === pieces.length - 1) break;
      if (open.trim()) yield [number, open];
      [number, open] = [number + 1, ""];
    }
  }
  if (open.trim()) yield [number, open];
}
