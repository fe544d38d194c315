/** Finds the agent runtimes' files and reads what is new in them, as events that belong to no runtime. Read-only. */
export { type DiscoverOptions, discover } from "./discovery/discover.ts";
export type { Batch, CursorLookup, Discovery, Source } from "./source.ts";
