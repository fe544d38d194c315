/** The collectors' settings and HTTP, and the feeds that keep OSV, KEV and EPSS current. */
export { FeedError, type Visit } from "./http.ts";
export { type CollectorName, enabledCollectors, type Source, sourceOf } from "./settings.ts";
