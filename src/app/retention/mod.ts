/** Removes the records and files that are older than their retention period. */
export { type PruneResult, prune, pruneIfDue } from "./prune.ts";
