/** Turns source records into the ontology's, and into the pages that a runner sends: what changed since each checkpoint. */

export { workspaceOf } from "../config/mod.ts";
export { projectionBacklog, readCheckpoints, resetCheckpoints } from "./checkpoints.ts";
export { type HostedOptions, type HostedPage, hostedPages, nextHosted, resetHosted } from "./hosted/lazy.ts";
export { keepUp } from "./keep-up.ts";
export { type Projected, type ProjectionOptions, projectChanges } from "./project.ts";
export { SOURCE_TABLES, type SourceTable } from "./sources.ts";
