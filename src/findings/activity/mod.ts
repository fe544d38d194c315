/** Searches and totals over every call, and not only those of findings. */

export { foldText } from "./blocks/mod.ts";
export { forEachCall } from "./each-call.ts";
export type { ActivityFilter } from "./filter.ts";
export { parseHost } from "./hosts.ts";
export { parseIndicators } from "./indicator-list.ts";
export { findIndicators } from "./indicators.ts";
export { measureReach } from "./reach.ts";
export { type RollupSortKey, rollUp } from "./roll-up.ts";
export { type CallSortKey, countCalls, describeCalls, findCalls } from "./search.ts";
export { type Snapshot, withSnapshot } from "./select.ts";
export { findSessionFamily, findSessionsInProject, listRuntimes } from "./session-filter.ts";
