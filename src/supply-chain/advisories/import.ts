/** Imports advisories in short transactions. What cannot be read is reported, and the rest is imported. */
import type { Store } from "../../../db/mod.ts";
import { fieldsOf, SecopsError } from "../../base/mod.ts";
import { addProblem, emptyImportResult, type ImportResult } from "./import-result.ts";
import { parseAdvisoryId, parseOsv } from "./parse-osv.ts";
import { memorySource } from "./read/byte-source.ts";
import { readContent } from "./read/content.ts";
import type { ImportItem, ImportItems } from "./read/item.ts";
import { readPaths } from "./read/paths.ts";
import { type EpssRow, writeEpss } from "./write-epss.ts";
import { isKevCatalogue, writeKev } from "./write-kev.ts";
import { type OsvRows, toOsvRows, writeOsv } from "./write-osv.ts";

export interface AdvisoryImportOptions {
  /**
   * Awaited after each transaction, when little memory is in use. If it throws, the import ends and keeps what it has
   * stored.
   */
  pause?: ((progress: ImportResult) => void | Promise<void>) | undefined;
}

const BATCH = { records: 2000, characters: 4_000_000, scores: 10_000 };

/** Imports files and folders of OSV, KEV and EPSS. Each file is recognised by its content. */
export function importAdvisories(
  store: Store,
  paths: readonly string[],
  options: AdvisoryImportOptions = {},
): Promise<ImportResult> {
  return importItems(store, readPaths(paths), options);
}

/** Imports a download. `name` stands for it in the list of problems. */
export function importAdvisoryBytes(
  store: Store,
  { name, bytes }: { name: string; bytes: Uint8Array },
  options: AdvisoryImportOptions = {},
): Promise<ImportResult> {
  return importItems(store, readContent(memorySource(bytes), name), options);
}

/** Imports parsed JSON: OSV records, or a KEV catalogue. */
export function importRecords(
  store: Store,
  records: Iterable<unknown>,
  options: AdvisoryImportOptions = {},
): Promise<ImportResult> {
  const items = Iterator.from(records).map((value, index) => ({ value, place: `record ${index + 1}` }));
  return importItems(store, items, options);
}

/** Expands an array, or a response from OSV's API, into its records. */
function* expandList(item: ImportItem): Generator<ImportItem> {
  const value = "value" in item ? item.value : undefined;
  const list = Array.isArray(value) ? value : fieldsOf(value).vulns;
  if (!("value" in item) || !Array.isArray(list)) return yield item;
  for (const [index, record] of list.entries()) yield { value: record, place: `${item.place}, index ${index}` };
}

function toRowsOrProblem(value: unknown, place: string, result: ImportResult): OsvRows | undefined {
  try {
    return toOsvRows(parseOsv(value));
  } catch (error) {
    if (!(error instanceof SecopsError)) throw error;
    const id = parseAdvisoryId(fieldsOf(value).id);
    addProblem(result, id && !place.includes(id) ? `${place} (${id})` : place, error.message);
    return undefined;
  }
}

async function importItems(store: Store, items: ImportItems, { pause }: AdvisoryImportOptions): Promise<ImportResult> {
  const result = emptyImportResult();
  const records: OsvRows[] = [];
  const scores: EpssRow[] = [];
  let characters = 0;

  async function flush(): Promise<void> {
    if (records.length > 0) writeOsv(store, records.splice(0), result.records);
    if (scores.length > 0) writeEpss(store, scores.splice(0), result.epss);
    characters = 0;
    await pause?.(result);
  }

  function add(item: ImportItem): void {
    if ("epss" in item) scores.push(item.epss);
    else if ("reason" in item) addProblem(result, item.place, item.reason);
    else if (isKevCatalogue(item.value)) writeKev(store, item.value, item.place, result);
    else {
      const rows = toRowsOrProblem(item.value, item.place, result);
      if (rows) records.push(rows);
      characters += rows?.size ?? 0;
    }
  }

  for await (const found of items) {
    for (const item of expandList(found)) {
      add(item);
      const isFull = records.length >= BATCH.records || characters >= BATCH.characters || scores.length >= BATCH.scores;
      if (isFull) await flush();
    }
  }
  await flush();
  return result;
}
