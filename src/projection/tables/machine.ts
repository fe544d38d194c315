import { hostname } from "node:os";
import { isNull } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import { latestRevision } from "../checkpoints.ts";
import { assetId, type BatchDraft, claimTimes, observedAt } from "../records.ts";
import { assetProperties } from "./assets.ts";

const SPAN = `
  SELECT min(first) AS first, max(last) AS last FROM (
    SELECT min(first_seen) AS first, max(last_seen) AS last FROM sessions
    UNION ALL SELECT min(first_seen), max(last_seen) FROM findings
    UNION ALL SELECT first_seen, last_seen FROM assets WHERE name IS NULL)`;

/** The machine that the store belongs to, seen for as long as its sessions, findings and inventory were. */
export function readMachine(draft: BatchDraft): number[] {
  const { store, records, assetKey } = draft;
  const span = store.sqlite.query<{ first: number; last: number | null }, []>(SPAN).get();
  if (!span || span.last === null) return [];
  const revision = latestRevision(store, "machine");
  const row = store.db.select().from(tables.assets).where(isNull(tables.assets.name)).get();
  const properties = row ? assetProperties(row) : {};
  records.entities.push({
    id: assetId(draft),
    type: "asset",
    name: hostname() || assetKey,
    source_record_id: assetKey,
    ...(Object.keys(properties).length > 0 && { properties }),
    ...claimTimes(observedAt(span.last, revision), span.first, span.last),
  });
  return [revision];
}
