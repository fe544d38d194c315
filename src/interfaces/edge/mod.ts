/**
 * The hosted worker: the shared HTTP app over a fleet's projection, plus the fleet's findings, pruning, and
 * notifications about silent runners. Pure.
 */
export type { FleetFinding } from "./finding-summary.ts";
export type { FleetPage } from "./findings.ts";
export { RETENTION } from "./prune.ts";
export { createEdge, type Edge, type EdgeOptions } from "./worker.ts";
