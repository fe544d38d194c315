/** The graph of packages, findings, machines and cases: IDs, writes, queries, risk and quality, over the store interface. Pure. */

export type { Resolution } from "./conflicts.ts";
export type { Context } from "./context.ts";
export { hostedType } from "./hosted/allowlist.ts";
export { HOSTED_BUILDERS } from "./hosted/build.ts";
export { coarsenId, hostedEvent, hostedRuntime } from "./hosted/coarsen.ts";
export { checkHosted } from "./hosted/enforce.ts";
export { runnerSource } from "./hosted/runner-source.ts";
export { isOwnerName, isTitle } from "./hosted/shapes.ts";
export { ENTITY_KINDS, entityId, keyOf, type ParsedId, parseId } from "./ids.ts";
export type { Merged, MergeOptions } from "./merges.ts";
export { createOntology, type Ontology } from "./ontology.ts";
export { ownerId } from "./owner-id.ts";
export { phraseOf, valueText } from "./phrases.ts";
export { timeOf } from "./read/parameters.ts";
export { isDismissed } from "./risk/factors.ts";
export { checkBatchSize, fieldError } from "./write/check.ts";
export type { Writer } from "./write/statements.ts";
export { bareKey, planSync, type Synced, type SyncOptions } from "./write/sync.ts";
