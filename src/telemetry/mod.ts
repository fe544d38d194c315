/** Finds the agent runtimes' files and reads what is new in them, as events that belong to no runtime. Read-only. */
export { type DiscoverOptions, discover } from "./discovery/discover.ts";
export { SourceMemo } from "./discovery/memo.ts";
export { activeStateFolder } from "./discovery/usual-places.ts";
export { type RuntimeVersion, runtimeVersion } from "./discovery/versions.ts";
export { addGuardLog } from "./guard/source.ts";
export { expectSighting, type Sighting, wasListed } from "./openclaw/state/additions.ts";
export { findExtensions } from "./openclaw/state/extensions.ts";
export { findLoaded, type Loaded, type LoadPlaces } from "./openclaw/state/loaded.ts";
export { OWN_PLUGIN, pluginFingerprint } from "./openclaw/state/own-plugin.ts";
export { openClawParser } from "./openclaw/transcript.ts";
export { type Fields, fieldsOf, isFields, listOf } from "./records/json.ts";
export { timeOf } from "./records/time.ts";
export { type Batch, type CursorLookup, type Discovery, LASTING_CURSOR, type Source } from "./source.ts";
export { isPresent } from "./stream/presence.ts";
