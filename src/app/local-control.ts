import { between } from "drizzle-orm";
import { type Store, sqliteDriver, tables, writeWhenFree } from "../../db/mod.ts";
import { appendAudit } from "../audit/mod.ts";
import { MATCHES_FETCHED } from "../base/ids/mod.ts";
import { type Config, readWorkspace } from "../base/settings/mod.ts";
import { type Control, createControl, parseLeaseSeconds } from "../fleet/control/mod.ts";
import { LOCAL_SOURCE } from "../projection/mod.ts";

const { findings } = tables;

/** The coordinator in the local store. It knows this machine's own findings, and audits what operators do. */
export function localControl(store: Store, config: Config): Control {
  return createControl({
    sql: sqliteDriver(store),
    workspace: readWorkspace(config),
    now: Date.now,
    leaseSeconds: parseLeaseSeconds(config.setting("SECOPS_LEASE_SECONDS")),
    localSource: LOCAL_SOURCE,
    ownFindings: (prefix) =>
      store.db
        .select({ id: findings.id })
        .from(findings)
        .where(between(findings.id, prefix, `${prefix}~`))
        .orderBy(findings.id)
        .limit(MATCHES_FETCHED)
        .all()
        .map(({ id }) => id),
    commit: (statements, audit) =>
      writeWhenFree(store, () => {
        const changes = statements.map(({ sql, params }) => store.sqlite.query(sql).run(...params).changes);
        if (changes.some(Boolean)) appendAudit(store, audit);
      }),
  });
}
