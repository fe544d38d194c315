import { randomBytes } from "node:crypto";
import initial from "../migrations/core/0000_initial.sql" with { type: "text" };
import ontology from "../migrations/core/0001_ontology.sql" with { type: "text" };
import control from "../migrations/core/0002_control.sql" with { type: "text" };
import runner from "../migrations/core/0003_runner.sql" with { type: "text" };
import research from "../migrations/core/0004_research.sql" with { type: "text" };
import subagents from "../migrations/core/0005_subagents.sql" with { type: "text" };
import sessionDetails from "../migrations/core/0006_session_details.sql" with { type: "text" };
import otlp from "../migrations/core/0007_otlp.sql" with { type: "text" };
import machines from "../migrations/core/0008_machines.sql" with { type: "text" };
import activitySecretsAgents from "../migrations/core/0009_activity_secrets_agents.sql" with { type: "text" };
import { SecopsError } from "../src/base/mod.ts";
import { REDACTOR_VERSION } from "../src/base/redact/mod.ts";
import { writeMeta } from "./meta.ts";
import type { Store } from "./store.ts";

/** In order. A store's `user_version` is how many of them it has had. */
export const MIGRATIONS: readonly string[] = [
  initial,
  ontology,
  control,
  runner,
  research,
  subagents,
  sessionDetails,
  otlp,
  machines,
  activitySecretsAgents,
];

/** "SOPS", in the header of every store. */
const APPLICATION_ID = 0x534f5053;

interface Header {
  application: number;
  version: number;
  objects: number;
}

/** How many migrations the store has had. Throws, without writing, if it is another program's or a newer release's. */
export function checkedVersion({ sqlite, path }: Store): number {
  // One statement, so that the three agree even while another process creates the store.
  const { application, version, objects } = sqlite
    .query(
      `SELECT application_id AS application, user_version AS version, (SELECT count(*) FROM sqlite_schema) AS objects
       FROM pragma_application_id, pragma_user_version`,
    )
    .get() as Header;
  const blank = application === 0 && version === 0 && objects === 0;
  if (!blank && application !== APPLICATION_ID) {
    throw new SecopsError(`Cannot use the store ${path}: it is another program's database, not a secops store`);
  }
  if (version > MIGRATIONS.length) {
    throw new SecopsError(
      `Cannot use the store ${path}: a newer secops wrote it (schema ${version}; this one knows ${MIGRATIONS.length}). ` +
        "Upgrade secops",
    );
  }
  return version;
}

/** Applies the migrations that are missing, in one transaction. */
export function migrate(store: Store): void {
  store.write(() => {
    // Another process may have done the work while we waited for the lock.
    const version = checkedVersion(store);
    for (const migration of MIGRATIONS.slice(version)) {
      // One statement at a time, so that the first to fail stops the rest.
      for (const statement of migration.split("--> statement-breakpoint")) store.sqlite.run(statement.trim());
    }
    if (version === 0) {
      writeMeta(store, "asset_key", randomBytes(16).toString("hex"));
      for (const key of ["redactor_version", "compacted_version"] as const) writeMeta(store, key, REDACTOR_VERSION);
    }
    store.sqlite.run(`PRAGMA application_id = ${APPLICATION_ID}`);
    store.sqlite.run(`PRAGMA user_version = ${MIGRATIONS.length}`);
  });
}
