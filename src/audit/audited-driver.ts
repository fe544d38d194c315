import { runStatements, type Store, sqliteDriver, writeWhenFree } from "../../db/mod.ts";
import type { Sql, Statement } from "../base/mod.ts";
import { appendAudit } from "./trail.ts";

const LOCK_TIMEOUT_MS = 15_000;
const LAST_CHANGE = "SELECT coalesce(max(n), 0) AS n FROM changes";
// A merge is in the history of both its entities, and needs one entry in the trail.
const CHANGES_SINCE = `
  SELECT c.action, c.actor, e.workspace, coalesce(c.after ->> 'from', e.id) AS subject, json_remove(c.after, '$.from') AS after
  FROM changes c JOIN entities e ON e.n = c.entity WHERE c.n > ? GROUP BY c.action, c.after`;

type Change = Record<"action" | "actor" | "after" | "workspace" | "subject", string>;

/**
 * The `Sql` driver for an analyst's merges and conflict resolutions. Each is added to the audit trail in the
 * transaction that makes it.
 */
export function auditedDriver(store: Store): Sql {
  function apply(statements: Statement[]): void {
    const before = store.sqlite.query<{ n: number }, []>(LAST_CHANGE).get()?.n ?? 0;
    runStatements(store, statements);
    const changes = store.sqlite.query<Change, [number]>(CHANGES_SINCE).all(before);
    for (const { action, actor, after, workspace, subject } of changes) {
      appendAudit(store, { actor, action: `ontology.${action}`, subject, detail: { workspace, ...JSON.parse(after) } });
    }
  }
  return {
    query: sqliteDriver(store).query,
    batch: (statements) => writeWhenFree(store, () => apply(statements), { lockTimeoutMs: LOCK_TIMEOUT_MS }),
  };
}
