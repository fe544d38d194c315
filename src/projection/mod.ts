/**
 * Projects source records into the ontology, and into the pages that a runner sends. Each reads only what has changed
 * since its checkpoints.
 */

export { projectionBacklog, readCheckpoints, resetCheckpoints } from "./checkpoints.ts";
export { LOCAL_SOURCE } from "./claimant.ts";
export type { HostedOptions, HostedPage } from "./hosted/destination.ts";
export { hostedPages, nextHostedPage, resetHostedCheckpoints } from "./hosted/pages.ts";
export { type Projected, type ProjectionOptions, projectChanges } from "./project.ts";
export { SOURCE_TABLES, type SourceTable } from "./sources.ts";
export { updateProjection } from "./update.ts";
