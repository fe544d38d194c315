import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import { SYSTEM_ACTOR } from "./history.ts";
import { changeTriage } from "./triage.ts";

const { matches } = tables;

/**
 * Notes that the standing condition in a record no longer holds, and closes its finding unless that holds other
 * matches that still stand. A record is mended once, so a finding that an analyst reopens stays open.
 */
export function resolveCondition(store: Store, recordId: string): void {
  const unresolved = eq(matches.mended, false);
  const mended = store.db
    .update(matches)
    .set({ mended: true })
    .where(and(eq(matches.eventId, recordId), unresolved))
    .returning({ findingId: matches.findingId })
    .all();
  for (const { findingId } of mended) {
    const other = store.db
      .select({ rule: matches.rule })
      .from(matches)
      .where(and(eq(matches.findingId, findingId), unresolved))
      .limit(1)
      .get();
    if (!other) changeTriage(store, findingId, { field: "status", to: "closed", actor: SYSTEM_ACTOR });
  }
}
