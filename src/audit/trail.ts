import { and, count, desc, eq, gte, lt, max, type SQL, sql } from "drizzle-orm";
import { eachRow, perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { type AuditRow, hashEntry, readHead, writeHead } from "./chain.ts";

const { auditEntries } = tables;

export interface AuditEntry {
  seq: number;
  time: string;
  actor: string;
  /** Such as `finding.status` or `policy.changed`. */
  action: string;
  /** What was changed: a finding's ID, or `policy`. */
  subject: string;
  detail: Record<string, unknown>;
  hash: string;
}

export interface AuditFilter {
  subject?: string;
  since?: number;
  /** Matched in any letter case: any part of the actor or the subject, and a prefix of the action. */
  search?: Partial<Record<"actor" | "action" | "subject", string>>;
  /** Only entries with a lower number. */
  before?: number;
  /** Only this many of the latest entries. */
  limit?: number;
}

const statements = perStore(({ db }) => ({
  last: db
    .select({ seq: max(auditEntries.seq) })
    .from(auditEntries)
    .prepare(),
  insert: db
    .insert(auditEntries)
    .values(placeholders("seq", "time", "actor", "action", "subject", "detail", "hash"))
    .prepare(),
}));

/** Adds an entry, whose text must be redacted already. Call it in the transaction that makes the change. */
export function appendAudit(store: Store, entry: Pick<AuditEntry, "actor" | "action" | "subject" | "detail">): void {
  if (!store.sqlite.inTransaction) throw new Error(`Cannot audit "${entry.action}" outside a transaction`);
  const { last, insert } = statements(store);
  const head = readHead(store);
  // A trail that was tampered with goes on recording, and goes on failing verification.
  const seq = Math.max(head.seq, last.get()?.seq ?? 0) + 1;
  const row = { ...entry, seq, time: Date.now(), detail: JSON.stringify(entry.detail) };
  const hash = hashEntry(head.hash, row);
  insert.run({ ...row, hash });
  writeHead(store, { seq, hash });
}

/** Streams entries, oldest first. */
export function* listAudit(store: Store, filter: AuditFilter = {}): Generator<AuditEntry> {
  const latest = store.db
    .select()
    .from(auditEntries)
    .where(filterConditions(filter))
    .orderBy(desc(auditEntries.seq))
    .limit(filter.limit ?? -1)
    .as("latest");
  for (const row of eachRow<AuditRow>(store, store.db.select().from(latest).orderBy(latest.seq))) {
    // Not `formatTime`, which would throw on a time that someone has edited into nonsense.
    yield { ...row, time: new Date(row.time).toJSON() ?? String(row.time), detail: parseDetail(row.detail) };
  }
}

/** How many entries pass the filter, ignoring its `limit`. */
export function countAudit({ db }: Store, filter: AuditFilter): number {
  return db.select({ total: count() }).from(auditEntries).where(filterConditions(filter)).get()?.total ?? 0;
}

function filterConditions(filter: AuditFilter): SQL | undefined {
  const { actor, action, subject } = filter.search ?? {};
  return and(
    filter.subject === undefined ? undefined : eq(auditEntries.subject, filter.subject),
    filter.since === undefined ? undefined : gte(auditEntries.time, filter.since),
    filter.before === undefined ? undefined : lt(auditEntries.seq, filter.before),
    actor ? sql`instr(lower(${auditEntries.actor}), lower(${actor})) > 0` : undefined,
    action ? sql`instr(${auditEntries.action}, replace(lower(${action}), '-', '_')) = 1` : undefined,
    subject ? sql`instr(lower(${auditEntries.subject}), lower(${subject})) > 0` : undefined,
  );
}

/** An entry that someone has edited must still be listed. */
function parseDetail(text: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return { unreadable: text };
  }
}
