/** The hosted worker: the shared app over a fleet's projection, the fleet's findings, and pruning. Pure. */
export { createEdge, type Edge, type EdgeOptions } from "./worker.ts";
