/**
 * The graph of packages, findings, machines and cases: IDs, writes, queries, risk and quality. It reaches its database
 * only through `Sql`. Pure.
 */

export type { Resolution } from "./conflicts.ts";
export type { OntologyContext } from "./context.ts";
export { hostedType } from "./hosted/allowlist.ts";
export { HOSTED_BUILDERS } from "./hosted/build.ts";
export { findRecordByKey, findRoot, isCopyId, isSharedType, toCopyId } from "./hosted/derivation.ts";
export { checkHosted } from "./hosted/enforce.ts";
export { hostedEventId, hostedRuntime, toHostedId } from "./hosted/hosted-ids.ts";
export { isPlainVersion, isServerName, registrableDomain } from "./hosted/names.ts";
export { runnerSource } from "./hosted/runner-source.ts";
export { isOwnerName, isTitle } from "./hosted/validators.ts";
export { ENTITY_KINDS, entityId, idKey, type ParsedId, parseId } from "./ids.ts";
export type { Merged, MergeOptions } from "./merges.ts";
export { createOntology, type Ontology } from "./ontology.ts";
export { ownerId } from "./owner-id.ts";
export { parseAbsoluteTime } from "./parameters.ts";
export { describeRelationship, valueText } from "./phrases.ts";
export { locateServer } from "./read/locate-server.ts";
export { isDismissed } from "./risk/factors.ts";
export { checkBatchSize, fieldError } from "./write/check.ts";
export type { WriteContext } from "./write/statements.ts";
export { parseIdempotencyKey, planSync, type SyncOptions, type SyncResult } from "./write/sync.ts";
