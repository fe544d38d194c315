/** Removes the records and files that are older than their retention period. */
export { type Pruned, prune, pruneIfDue } from "./prune.ts";
