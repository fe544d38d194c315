import { eq, lt } from "drizzle-orm";
import { incrementCounter, type Store, tables } from "../../../db/mod.ts";
import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import { CVE } from "./aliases.ts";
import { cleanProse, optionalTime } from "./fields.ts";
import { addProblem, type ImportResult } from "./import-result.ts";
import { ADVISORY_LIMITS } from "./limits.ts";
import { markGroupsChanged } from "./revisions.ts";

const { kevEntries } = tables;
const MAX_ENTRIES = 20_000;
/**
 * CISA sometimes removes an entry. A catalogue that would remove more than this share is taken for an excerpt, and
 * removes none.
 */
const MAX_REMOVED_SHARE = 0.05;
const INVALID_DATE = "it is not a date such as 2025-01-31, so it is left out";

type KevEntry = typeof kevEntries.$inferSelect;

export function isKevCatalogue(value: unknown): value is Fields {
  return isFields(value) && Array.isArray(value.vulnerabilities) && value.id === undefined;
}

function parseEntry(item: Fields, released: number | null): KevEntry | undefined {
  const cve = typeof item.cveID === "string" ? item.cveID.trim().toUpperCase() : "";
  if (!CVE.test(cve)) return undefined;
  return {
    cve,
    name: cleanProse(item.vulnerabilityName, ADVISORY_LIMITS.summaryLength),
    added: optionalTime(item.dateAdded) ?? null,
    due: optionalTime(item.dueDate) ?? null,
    ransomware: cleanProse(item.knownRansomwareCampaignUse, 16)?.toLowerCase() === "known",
    released,
  };
}

function findInvalidDates(item: Fields, fields: string[]): string[] {
  return fields.filter((field) => item[field] && optionalTime(item[field]) === undefined);
}

/** Writes the catalogue in one transaction, since it has only a few thousand entries. */
export function writeKev(store: Store, catalogue: Fields, place: string, result: ImportResult): void {
  const items = listOf(catalogue.vulnerabilities);
  if (items.length === 0 || items.length > MAX_ENTRIES) {
    addProblem(result, place, `a KEV catalogue needs from 1 to ${MAX_ENTRIES} vulnerabilities`);
    return;
  }
  const released = optionalTime(catalogue.dateReleased) ?? null;
  for (const field of findInvalidDates(catalogue, ["dateReleased"]))
    addProblem(result, `${place}, ${field}`, INVALID_DATE);
  const entries = items.flatMap((item, index) => {
    const entry = parseEntry(fieldsOf(item), released);
    if (!entry) addProblem(result, `${place}, vulnerabilities[${index}]`, "cveID is not a CVE ID");
    for (const field of findInvalidDates(fieldsOf(item), ["dateAdded", "dueDate"])) {
      addProblem(result, `${place}, vulnerabilities[${index}].${field}`, INVALID_DATE);
    }
    return entry ?? [];
  });
  store.write(() => {
    const changed = entries.filter((entry) => upsertEntry(store, entry, result)).map(({ cve }) => cve);
    const isComplete = released !== null && entries.length === items.length && catalogue.count === items.length;
    const removed = isComplete ? removeOlderEntries(store, released, entries.length * MAX_REMOVED_SHARE) : [];
    result.kev.removed += removed.length;
    if (changed.length + removed.length > 0)
      markGroupsChanged(store, [...changed, ...removed], incrementCounter(store, "revision"));
  });
}

/** Returns true if the entry is new or has changed. */
function upsertEntry({ db }: Store, entry: KevEntry, { kev }: ImportResult): boolean {
  const stored = db.select().from(kevEntries).where(eq(kevEntries.cve, entry.cve)).get();
  if (stored?.released && entry.released && entry.released < stored.released) {
    kev.older++;
    return false;
  }
  const same = stored !== undefined && Bun.deepEquals({ ...stored, released: entry.released }, entry);
  kev[same ? "unchanged" : stored ? "updated" : "added"]++;
  db.insert(kevEntries).values(entry).onConflictDoUpdate({ target: kevEntries.cve, set: entry }).run();
  return !same;
}

function removeOlderEntries({ db }: Store, released: number, maxRemoved: number): string[] {
  const stale = lt(kevEntries.released, released);
  const gone = db.select({ cve: kevEntries.cve }).from(kevEntries).where(stale).all();
  if (gone.length > maxRemoved) return [];
  db.delete(kevEntries).where(stale).run();
  return gone.map(({ cve }) => cve);
}
