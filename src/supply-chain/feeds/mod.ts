/** The collectors' settings and HTTP, and the feeds that keep OSV, KEV and EPSS current. */
export { brokenReply, FeedError, getJson, type Visit } from "./http.ts";
export { refreshOsv } from "./osv.ts";
export { changesIn } from "./osv-changes.ts";
export type { FeedProgress } from "./progress.ts";
export { refreshScores } from "./scores.ts";
export { enabledCollectors, osvEcosystems, type Source, sourceOf } from "./settings.ts";
export { isDue } from "./state.ts";
