import { type Store, sqliteDriver, writeWhenFree } from "../../db/mod.ts";
import { appendAudit } from "../audit/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { workspaceOf } from "../base/settings/mod.ts";
import { type Control, createControl, parseLeaseSeconds } from "../fleet/control/mod.ts";

/** The coordinator on the local store. It knows the machine's own findings, and audits what operators do. */
export function localControl(store: Store, config: Config): Control {
  const { sqlite } = store;
  return createControl({
    sql: sqliteDriver(store),
    workspace: workspaceOf(config),
    now: Date.now,
    leaseSeconds: parseLeaseSeconds(config.setting("SECOPS_LEASE_SECONDS")),
    ownFindings: (start) =>
      sqlite
        .query<{ id: string }, [string]>("SELECT id FROM findings WHERE id >= ?1 AND id < ?1 || '~' LIMIT 2")
        .all(start)
        .map(({ id }) => id),
    commit: (statements, act) =>
      writeWhenFree(store, () => {
        const changes = statements.map(({ sql, params }) => sqlite.query(sql).run(...params).changes);
        if (changes.some(Boolean)) appendAudit(store, act);
      }),
  });
}
