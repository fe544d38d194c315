/** Turns source records into the ontology's, and into the pages that a runner sends: what changed since each checkpoint. */

export { projectionBacklog, readCheckpoints, resetCheckpoints } from "./checkpoints.ts";
export type { HostedOptions, HostedPage } from "./hosted/destination.ts";
export { hostedPages, nextHostedPage, resetHostedCheckpoints } from "./hosted/pages.ts";
export { type Projected, type ProjectionOptions, projectChanges } from "./project.ts";
export { SOURCE_TABLES, type SourceTable } from "./sources.ts";
export { updateProjection } from "./update.ts";
