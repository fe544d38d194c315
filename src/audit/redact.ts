/**
 * An entry's hash covers its text, and earlier heads have left the machine. So an entry that is redacted keeps its hash,
 * and a later entry in the chain vouches for its new content.
 */
import { eq, gt } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import { fieldsOf } from "../base/mod.ts";
import { MASK } from "../base/redact/mod.ts";
import { type AuditRow, GENESIS, hashEntry } from "./chain.ts";
import { appendAudit, listAudit } from "./trail.ts";

const { auditEntries } = tables;
const REDACTED = "audit.redacted";
const SUBJECT = "audit";
const PAGE = 200;

/** A test of whether an entry is as a later one says that it was left by redaction. */
export function vouchedFor(store: Store): (previous: string, row: AuditRow) => boolean {
  let hashes: Map<string, unknown> | undefined;
  return (previous, row) => {
    hashes ??= new Map(
      listAudit(store, { subject: SUBJECT })
        .filter(({ action }) => action === REDACTED)
        .flatMap(({ detail }) => Object.entries(fieldsOf(detail.entries))),
    );
    return (
      row.action !== REDACTED && row.detail.includes(MASK) && hashes.get(String(row.seq)) === hashEntry(previous, row)
    );
  };
}

/** Masks the details of entries, and returns how many changed. One that was tampered with goes on failing. */
export function redactAudit(store: Store, mask: (detail: string) => string): number {
  const { db } = store;
  const isVouchedFor = vouchedFor(store);
  const readPage = (after: number): AuditRow[] =>
    db.select().from(auditEntries).where(gt(auditEntries.seq, after)).orderBy(auditEntries.seq).limit(PAGE).all();
  const pages: Record<string, string>[] = [];
  let [previous, changed] = [GENESIS, 0];
  for (let page = readPage(0); page.length > 0; page = readPage(previous.seq)) {
    const entries: Record<string, string> = {};
    for (const row of page) {
      const detail = row.action === REDACTED ? row.detail : mask(row.detail);
      if (detail !== row.detail) {
        const isSound = row.hash === hashEntry(previous.hash, row) || isVouchedFor(previous.hash, row);
        if (isSound) entries[row.seq] = hashEntry(previous.hash, { ...row, detail });
        db.update(auditEntries).set({ detail }).where(eq(auditEntries.seq, row.seq)).run();
        changed++;
      }
      previous = row;
    }
    if (Object.keys(entries).length > 0) pages.push(entries);
  }
  for (const entries of pages) {
    const text = `Secrets were masked in entries ${Object.keys(entries).join(", ")}`;
    appendAudit(store, { actor: "secops", action: REDACTED, subject: SUBJECT, detail: { text, entries } });
  }
  return changed;
}
