import { eq, lt } from "drizzle-orm";
import { nextCount, type Store, tables } from "../../../db/mod.ts";
import { type Fields, isFields } from "../../base/mod.ts";
import { fieldsOf, listOf } from "../../runtimes/mod.ts";
import { CVE } from "./aliases.ts";
import { touchGroups } from "./changes.ts";
import { proseOf, timeIn } from "./fields.ts";
import { ADVISORY_LIMITS } from "./limits.ts";
import { type AdvisoryImport, noteProblem } from "./tally.ts";

const { kevEntries } = tables;
const MOST_ENTRIES = 20_000;
/** CISA takes an entry back now and then. A catalogue that lacks more than this share of ours is an excerpt. */
const MOST_REMOVED = 0.05;
const UNREAD_DATE = "it is not a date such as 2025-01-31, so it is left out";

type Entry = typeof kevEntries.$inferSelect;

export function isKev(value: unknown): value is Fields {
  return isFields(value) && Array.isArray(value.vulnerabilities) && value.id === undefined;
}

function entryOf(item: Fields, released: number | null): Entry | undefined {
  const cve = typeof item.cveID === "string" ? item.cveID.trim().toUpperCase() : "";
  if (!CVE.test(cve)) return undefined;
  return {
    cve,
    name: proseOf(item.vulnerabilityName, ADVISORY_LIMITS.summaryLength),
    added: timeIn(item.dateAdded) ?? null,
    due: timeIn(item.dueDate) ?? null,
    ransomware: proseOf(item.knownRansomwareCampaignUse, 16)?.toLowerCase() === "known",
    released,
  };
}

function unreadDates(item: Fields, fields: string[]): string[] {
  return fields.filter((field) => item[field] && timeIn(item[field]) === undefined);
}

/** In one transaction: a catalogue has a few thousand entries. */
export function writeKev(store: Store, catalogue: Fields, place: string, result: AdvisoryImport): void {
  const items = listOf(catalogue.vulnerabilities);
  if (items.length === 0 || items.length > MOST_ENTRIES) {
    noteProblem(result, place, `a KEV catalogue needs from 1 to ${MOST_ENTRIES} vulnerabilities`);
    return;
  }
  const released = timeIn(catalogue.dateReleased) ?? null;
  for (const field of unreadDates(catalogue, ["dateReleased"])) noteProblem(result, `${place}, ${field}`, UNREAD_DATE);
  const entries = items.flatMap((item, index) => {
    const entry = entryOf(fieldsOf(item), released);
    if (!entry) noteProblem(result, `${place}, vulnerabilities[${index}]`, "cveID is not a CVE's ID");
    for (const field of unreadDates(fieldsOf(item), ["dateAdded", "dueDate"])) {
      noteProblem(result, `${place}, vulnerabilities[${index}].${field}`, UNREAD_DATE);
    }
    return entry ?? [];
  });
  store.write(() => {
    const changed = entries.filter((entry) => putEntry(store, entry, result)).map(({ cve }) => cve);
    const isWhole = released !== null && entries.length === items.length && catalogue.count === items.length;
    const removed = isWhole ? removeBefore(store, released, entries.length * MOST_REMOVED) : [];
    result.kev.removed += removed.length;
    if (changed.length + removed.length > 0) touchGroups(store, [...changed, ...removed], nextCount(store, "revision"));
  });
}

/** True if the entry is new or differs. */
function putEntry({ db }: Store, entry: Entry, { kev }: AdvisoryImport): boolean {
  const held = db.select().from(kevEntries).where(eq(kevEntries.cve, entry.cve)).get();
  if (held?.released && entry.released && entry.released < held.released) {
    kev.older++;
    return false;
  }
  const same = held !== undefined && Bun.deepEquals({ ...held, released: entry.released }, entry);
  kev[same ? "unchanged" : held ? "updated" : "added"]++;
  db.insert(kevEntries).values(entry).onConflictDoUpdate({ target: kevEntries.cve, set: entry }).run();
  return !same;
}

function removeBefore({ db }: Store, released: number, most: number): string[] {
  const stale = lt(kevEntries.released, released);
  const gone = db.select({ cve: kevEntries.cve }).from(kevEntries).where(stale).all();
  if (gone.length > most) return [];
  db.delete(kevEntries).where(stale).run();
  return gone.map(({ cve }) => cve);
}
