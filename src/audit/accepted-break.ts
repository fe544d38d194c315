/**
 * A break that the operator has looked into. The trail is never repaired: it is fingerprinted as it stands, so that any
 * further change, to an earlier entry or a later one, is a new break.
 */
import { lte } from "drizzle-orm";
import { eachRow, readMeta, type Store, tables, writeMeta } from "../../db/mod.ts";
import { type AuditRow, GENESIS, hashEntry, readHead } from "./chain.ts";
import { verifyAudit } from "./verify.ts";

const { auditEntries } = tables;

function fingerprint(store: Store, lastSeq: number): string {
  const rows = store.db.select().from(auditEntries).where(lte(auditEntries.seq, lastSeq)).orderBy(auditEntries.seq);
  let digest = GENESIS.hash;
  for (const row of eachRow<AuditRow>(store, rows)) digest = hashEntry(digest + row.hash, row);
  return digest;
}

/** Call it in the transaction that records the acceptance, after its entry. */
export function acceptAuditBreak(store: Store): void {
  const { seq, hash } = readHead(store);
  writeMeta(store, "audit_accepted", `${seq}:${hash}:${fingerprint(store, seq)}`);
}

/** What is wrong with the trail, other than what was accepted. */
export function findNewAuditBreak(store: Store): string | undefined {
  return store.read(() => {
    const [, seq, hash, digest] = /^(\d+):(\w+):(\w+)$/.exec(readMeta(store, "audit_accepted") ?? "") ?? [];
    const accepted = hash ? { seq: Number(seq), hash } : undefined;
    if (accepted && fingerprint(store, accepted.seq) !== digest)
      return `entries up to ${seq} have changed again since a break in them was dismissed`;
    const verdict = verifyAudit(store, accepted);
    return verdict.ok ? undefined : verdict.problem;
  });
}
