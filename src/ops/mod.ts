/** Looking after a store: backing it up, restoring it, and auditing an analyst's changes to its ontology. */
export { auditedDriver } from "../audit/mod.ts";
export { type Backup, backUp, backUpToDataFolder } from "./backup.ts";
export { runDaemon } from "./daemon/daemon.ts";
export { createLog } from "./daemon/log.ts";
export { type Diagnosis, diagnose } from "./doctor/diagnose.ts";
export type { Remark } from "./doctor/remark.ts";
export { type HealthProbe, probeHealth } from "./health.ts";
export { type Restored, type RestoreOptions, restore } from "./restore.ts";
