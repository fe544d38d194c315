import { gt } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import { ownerId } from "../../ontology/mod.ts";
import { assetId, type BatchDraft, claimTimes, decidedAt, type RevisionRange } from "../records.ts";

const { assets } = tables;

/** What an operator has set. */
export function assetProperties(row: typeof assets.$inferSelect): Record<string, string> {
  const { owner, team, criticality, exposure } = row;
  const fields = Object.entries({ owner, team, criticality, exposure });
  return Object.fromEntries(fields.flatMap(([name, value]) => (value === null ? [] : [[name, value]])));
}

/** Assets and their owners. */
export function readAssets(draft: BatchDraft, { after, limit }: RevisionRange): number[] {
  const { entities, relationships, withdrawals } = draft.records;
  const { db } = draft.store;
  const rows = db.select().from(assets).where(gt(assets.revision, after)).orderBy(assets.revision).limit(limit).all();
  for (const row of rows) {
    const { entity: from, name } = row;
    const times = claimTimes(decidedAt(draft.store, row.lastSeen, row.revision), row.firstSeen, row.lastSeen);
    // This machine's own claim also covers its sessions, so `readMachine` makes that one.
    if (from !== assetId(draft) && name !== null) {
      const properties = assetProperties(row);
      entities.push({ id: from, type: "asset", name, source_record_id: name, properties, ...times });
    }
    for (const type of ["owner", "team"] as const) {
      const name = row[type];
      if (name === null) continue;
      const id = ownerId(type, name);
      entities.push({ id, type, name, hosted: { name }, source_record_id: name.toLowerCase(), ...times });
      relationships.push({ type: "OWNED_BY", from, to: id, ...times });
    }
    for (const to of row.formerOwners) withdrawals.push({ type: "OWNED_BY", from, to, observed_at: times.observed_at });
  }
  return rows.map(({ revision }) => revision);
}
