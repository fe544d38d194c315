import { hostname } from "node:os";
import { isNull, max, min } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { latestRevision } from "../checkpoints.ts";
import { assetId, type BatchDraft, claimTimes, observedAt } from "../records.ts";
import { assetProperties } from "./assets.ts";

const { assets, findings, sessions } = tables;

/** The machine that the store belongs to. Its first and last seen times cover its sessions, findings and inventory. */
export function readMachine(draft: BatchDraft): number[] {
  const { store, records, assetKey } = draft;
  const row = store.db.select().from(assets).where(isNull(assets.name)).get();
  const spans = [readSpan(store, sessions), readSpan(store, findings), row];
  const firstSeen = Math.min(...spans.map((span) => span?.firstSeen ?? Infinity));
  const lastSeen = Math.max(...spans.map((span) => span?.lastSeen ?? -Infinity));
  if (lastSeen === -Infinity) return [];
  const revision = latestRevision(store, "machine");
  const properties = row ? assetProperties(row) : {};
  records.entities.push({
    id: assetId(draft),
    type: "asset",
    name: hostname() || assetKey,
    source_record_id: assetKey,
    ...(Object.keys(properties).length > 0 && { properties }),
    ...claimTimes(observedAt(lastSeen, revision), firstSeen, lastSeen),
  });
  return [revision];
}

function readSpan(
  { db }: Store,
  table: typeof sessions | typeof findings,
): Record<"firstSeen" | "lastSeen", number | null> | undefined {
  return db
    .select({ firstSeen: min(table.firstSeen), lastSeen: max(table.lastSeen) })
    .from(table)
    .get();
}
