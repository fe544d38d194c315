import { gt } from "drizzle-orm";
import { eachRow, type Store, tables } from "../../db/mod.ts";
import type { AuditVerdict } from "../contracts/mod.ts";
import { type AuditRow, GENESIS, type Head, hashEntry, readHead } from "./chain.ts";
import { vouchedFor } from "./redact.ts";

/** Walks the whole chain, or what follows `after`, and names the first entry that was edited, removed, moved or added. */
export function verifyAudit(store: Store, after?: Head): AuditVerdict {
  return store.read(() => {
    const head = readHead(store);
    const rows = store.db
      .select()
      .from(tables.auditEntries)
      .where(after && gt(tables.auditEntries.seq, after.seq))
      .orderBy(tables.auditEntries.seq);
    const isVouchedFor = vouchedFor(store);
    let [lastValid, redacted] = [after ?? GENESIS, 0];
    for (const row of eachRow<AuditRow>(store, rows)) {
      if (row.seq !== lastValid.seq + 1) return brokenAt(lastValid.seq + 1, "is missing");
      if (row.hash !== hashEntry(lastValid.hash, row)) {
        if (!isVouchedFor(lastValid.hash, row)) return brokenAt(row.seq, "was edited or moved");
        redacted++;
      }
      if (row.seq > head.seq) return brokenAt(row.seq, "lies past the recorded end of the trail");
      lastValid = row;
    }
    if (lastValid.seq < head.seq) return brokenAt(lastValid.seq + 1, `is missing: the trail should end at ${head.seq}`);
    if (lastValid.hash !== head.hash) return brokenAt(lastValid.seq, "is not the recorded end of the trail");
    return { ok: true, entries: lastValid.seq, head: lastValid.hash, ...(redacted > 0 && { redacted }) };
  });
}

function brokenAt(seq: number, problem: string): AuditVerdict {
  return { ok: false, entries: Math.max(0, seq - 1), first_bad_entry: seq, problem: `entry ${seq} ${problem}` };
}
