/** Finds a file's format from its content. */
import { type Fields, isFields, MIB, parseJson } from "../../../base/mod.ts";
import type { TextFormat } from "../../reader.ts";
import { detectStreamEncoding } from "../stream/encodings.ts";
import { readFirstRecords } from "../stream/first-records.ts";
import type { FileInput } from "../stream/input.ts";
import { readDocumentStart } from "../stream/read-document.ts";

const SQLITE_MAGIC = "SQLite format 3\0";
/** How much is read of a file whose name does not suggest telemetry. A workspace may hold huge JSON documents. */
const MAX_UNLIKELY_BYTES = MIB;

/** Unless the file `isLikely` to be telemetry, it is only searched for records if it starts like a JSON object. */
export async function detectFormat(
  input: FileInput,
  formats: TextFormat[],
  isLikely: boolean,
): Promise<TextFormat | "sqlite" | undefined> {
  const byRecord = (record: Fields): TextFormat | undefined => formats.find((format) => format.matchesRecord(record));
  const isPlain = detectStreamEncoding(input.head) === "utf-8";
  const head = input.head.toString("latin1");
  if (isPlain) {
    if (head.startsWith(SQLITE_MAGIC)) return "sqlite";
    const byOpening = formats.find(({ opening }) => opening?.test(head));
    const newline = head.indexOf("\n");
    const first = byOpening === undefined && newline > 0 ? parseJson(head.slice(0, newline)) : undefined;
    const format = byOpening ?? (isFields(first) ? byRecord(first) : undefined);
    if (format !== undefined) return format;
  }
  const start = await readDocumentStart(input);
  const byDocument = start && formats.find((format) => format.matchesDocument?.(start));
  if (byDocument !== undefined) return byDocument;
  if (isPlain && !isLikely && !/^(?:\xEF\xBB\xBF)?\s*\{ ?"/.test(head)) return undefined;
  for await (const { record, followsGarbage } of readFirstRecords(input, isLikely ? undefined : MAX_UNLIKELY_BYTES)) {
    const format = followsGarbage ? formats.find((known) => known.matchesDamagedHeader?.(record)) : byRecord(record);
    if (format !== undefined) return format;
  }
  return undefined;
}
