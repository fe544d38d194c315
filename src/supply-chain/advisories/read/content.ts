/** Recognises a file's format by its content, and hands it to that format's reader. */
import { decodeText } from "../../../base/files/mod.ts";
import { SecopsError } from "../../../base/mod.ts";
import { cleanProse } from "../fields.ts";
import { type ByteSource, memorySource } from "./byte-source.ts";
import { gunzip } from "./gzip.ts";
import { type ImportItem, type ImportItems, toProblem } from "./item.ts";
import { parseJsonItem, readJson } from "./json.ts";
import { readLines } from "./lines.ts";

const HEAD_BYTES = 16 * 1024;
const IMPORTABLE = /\.(?:json|jsonl|ndjson|zip)(?:\.gz)?$|epss[^/]*\.csv(?:\.gz)?$|\.csv\.gz$/i;
/** An archive starts with its first entry, or with its end record if it is empty. */
const ZIP_SIGNATURES = ["PK\x03\x04", "PK\x05\x06"];
const GZIP_SIGNATURE = "\x1f\x8b";

/** Whether to read a file in a folder or an archive, which may also hold a README, a licence or an index. */
export function isImportable(name: string): boolean {
  return IMPORTABLE.test(name) && !/(?:^|\/)\.[^./]/.test(name);
}

/** The items of a file or a download. If it turns out to be unreadable, the last item says why. */
export async function* readContent(source: ByteSource, name: string): AsyncGenerator<ImportItem> {
  try {
    const signature = source.read(0, 4).toString("latin1");
    if (ZIP_SIGNATURES.includes(signature)) yield* readArchive(source, name);
    else if (signature.startsWith(GZIP_SIGNATURE)) {
      using unpacked = await gunzip(source);
      yield* readTextFormat(unpacked, name);
    } else yield* readTextFormat(source, name);
  } catch (error) {
    yield toProblem(name, error);
  }
}

async function* readArchive(source: ByteSource, name: string): AsyncGenerator<ImportItem> {
  // Imported here so that only a command which meets an archive loads the zip library.
  const { zipEntries } = await import("./zip.ts");
  let hasImportable = false;
  for await (const entry of zipEntries(source)) {
    if (!isImportable(entry.name)) continue;
    hasImportable = true;
    const place = `${name}, ${cleanProse(entry.name, 200)}`;
    try {
      if (/\.(?:zip|gz)$/i.test(entry.name)) throw new SecopsError("an archive inside an archive is not read");
      yield* readTextFormat(memorySource(await entry.read()), place);
    } catch (error) {
      yield toProblem(place, error);
    }
  }
  if (!hasImportable) throw new SecopsError("the archive holds no .json file");
}

function readTextFormat(source: ByteSource, name: string): ImportItems {
  const head = decodeText(source.read(0, HEAD_BYTES)).trim();
  // Most files are one small record, and the head is then all of it.
  const whole = source.size <= HEAD_BYTES ? parseJsonItem(head, name) : undefined;
  if (whole && "value" in whole) return [whole];
  if (whole && head === "") throw new SecopsError("it is empty");
  return /^[[{]/.test(head) ? readJson(source, name, head) : readOtherText(source, name, head);
}

/** Text that does not start like JSON is EPSS scores, or JSON Lines whose first line is damaged. */
async function* readOtherText(source: ByteSource, name: string, head: string): AsyncGenerator<ImportItem> {
  const { parseEpssHeader, readEpssCsv } = await import("./epss-csv.ts");
  if (head.split(/\n+/, 20).some(parseEpssHeader)) yield* readEpssCsv(readLines(source), name);
  else if (/^\{.*\}\s*$/m.test(head)) yield* readJson(source, name, head);
  else throw new SecopsError("it is not OSV or KEV in JSON, EPSS in CSV, or a zip of OSV");
}
