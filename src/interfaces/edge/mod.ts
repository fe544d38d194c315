/** The hosted worker: the shared app over a fleet's projection, the fleet's findings, pruning, and notices of silent runners. Pure. */
export type { FleetFinding } from "./finding-summary.ts";
export type { FleetPage } from "./findings.ts";
export { RETENTION } from "./prune.ts";
export { createEdge, type Edge, type EdgeOptions } from "./worker.ts";
