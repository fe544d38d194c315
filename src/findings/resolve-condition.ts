import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import { SYSTEM_ACTOR } from "./history.ts";
import { changeTriage } from "./triage.ts";

const { matches } = tables;

/**
 * Records that a condition, such as an exposed gateway, no longer holds, and closes its finding unless that has other
 * unresolved matches. A condition is resolved only once, so a finding that an analyst reopens stays open.
 */
export function resolveCondition(store: Store, recordId: string): void {
  const unresolved = eq(matches.mended, false);
  const resolved = store.db
    .update(matches)
    .set({ mended: true })
    .where(and(eq(matches.eventId, recordId), unresolved))
    .returning({ findingId: matches.findingId })
    .all();
  for (const { findingId } of resolved) {
    const other = store.db
      .select({ rule: matches.rule })
      .from(matches)
      .where(and(eq(matches.findingId, findingId), unresolved))
      .limit(1)
      .get();
    if (!other) changeTriage(store, findingId, { field: "status", to: "closed", actor: SYSTEM_ACTOR });
  }
}
