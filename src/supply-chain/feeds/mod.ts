/** The collectors' settings and HTTP requests, and the feeds that keep OSV, KEV and EPSS up to date. */
export { type FeedContext, FeedError, type FeedResponse, getJson, invalidResponse } from "./http.ts";
export { refreshKevOrEpss } from "./kev-epss.ts";
export { refreshOsv } from "./osv.ts";
export { findChanges, wantsMovedRecords, wantsNewRecords } from "./osv-changes.ts";
export type { FeedProgress } from "./progress.ts";
export { enabledCollectors, type FeedSource, findFeedSource, osvEcosystems } from "./settings.ts";
export { isDue } from "./state.ts";
