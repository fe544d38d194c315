/** The coordinator: commands and their leases, heartbeats, and which machine owns which records. Pure. */

export type { ControlOptions, TokenScope } from "./context.ts";
export { type Control, createControl } from "./control.ts";
export { describeGuardOutages } from "./guard-outages.ts";
export { parseLeaseSeconds } from "./leases.ts";
export { type DescribedNotice, describeMachineNotices } from "./machine-notices.ts";
export { pruneControl } from "./prune.ts";
export { prepareCommandBody } from "./queue.ts";
export { withDefaultRunner } from "./request-bodies.ts";
export { IS_SILENT } from "./status.ts";
