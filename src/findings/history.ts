import { eq, sql } from "drizzle-orm";
import { incrementCounter, perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { appendAudit } from "../audit/mod.ts";
import type { FindingChange } from "../contracts/mod.ts";

const { findingHistory, findings } = tables;

/** The actor of the changes that a scan makes. */
export const SYSTEM_ACTOR = "secops";

interface Change extends Omit<FindingChange, "time"> {
  /** Extra fields for the audit trail, which the finding's history does not keep. */
  detail?: Record<string, unknown>;
}

const statements = perStore(({ db }) => ({
  insert: db
    .insert(findingHistory)
    .values(placeholders("findingId", "time", "actor", "action", "from", "to"))
    .prepare(),
  revise: db
    .update(findings)
    .set({ revision: sql`${sql.placeholder("revision")}` })
    .where(eq(findings.id, sql.placeholder("id")))
    .prepare(),
}));

/** Writes a change into the finding's history and the audit trail, in the caller's transaction. */
export function recordChange(store: Store, findingId: string, change: Change): void {
  const { actor, action, from, to, detail } = change;
  statements(store).insert.run({ findingId, time: Date.now(), actor, action, from, to });
  appendAudit(store, { actor, action: `finding.${action}`, subject: findingId, detail: { from, to, ...detail } });
}

/** Gives the finding a new revision, so that the report, the projection and the deliveries see that it has changed. */
export function bumpRevision(store: Store, id: string): void {
  statements(store).revise.run({ id, revision: incrementCounter(store, "revision") });
}
