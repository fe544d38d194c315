/** Every call, and not only those of findings: an index of the stored events, and searches and totals over it. */

export { updateActivityIndex } from "./block-store.ts";
export { forEachCall } from "./each-call.ts";
export type { ActivityFilter } from "./filter.ts";
export { parseHost } from "./hosts.ts";
export { parseIndicators } from "./indicator-list.ts";
export { findIndicators } from "./indicators.ts";
export { measureReach } from "./reach.ts";
export { type RollupSortKey, rollUp } from "./roll-up.ts";
export { type CallSortKey, countCalls, describeCalls, findCalls } from "./search.ts";
export { type Snapshot, withSnapshot } from "./select.ts";
