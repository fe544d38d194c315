/** Turns source records into the ontology's: what changed since each table's checkpoint, or everything again. */
export { readCheckpoints, resetCheckpoints, SOURCE_TABLES, type SourceTable } from "./checkpoints.ts";
export { keepUp, workspaceOf } from "./keep-up.ts";
export { type Projected, type ProjectionOptions, projectChanges } from "./project.ts";
