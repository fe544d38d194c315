/** The coordinator: commands and their leases, heartbeats, and which machine may speak for what. Pure. */

export { withRunner } from "./bodies.ts";
export type { ControlOptions, Speaker } from "./context.ts";
export { type Control, createControl } from "./control.ts";
export { parseLeaseSeconds } from "./leases.ts";
export { pruneControl } from "./prune.ts";
export { withPayload } from "./queue.ts";
export { SILENT } from "./status.ts";
