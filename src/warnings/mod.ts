/** Why this machine's silence cannot be trusted now: raising, clearing and reading the warnings. */

export { adviseOn } from "./advice.ts";
export { checkAuditIfDue } from "./audit-check.ts";
export { hasVanished, readExpectedSources, saveExpectedSources } from "./expected-sources.ts";
export { hasHadStore, isStoreGone, type StoreLocation } from "./lost-store.ts";
export { listMarkers, removeMarker, setMarker } from "./markers.ts";
export { clearWarning, listRaised, setWarning } from "./raised.ts";
export { describeWarning, readDetailedWarnings, readWarnings, toDetailedWarnings } from "./read.ts";
export { findKilledScan, trackScan } from "./scan-outcome.ts";
