/** Every call, and not only those of findings: an index of the stored events, and searches and totals over it. */
export type { ActivityFilter } from "./filter.ts";
