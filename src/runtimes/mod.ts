/** Finds the agent runtimes' files and reads what is new in them, as events that belong to no runtime. Read-only. */

export { addGuardLog } from "./guard/source.ts";
export { expectSighting, type Sighting, wasListed } from "./openclaw/state/additions.ts";
export { findExtensions } from "./openclaw/state/extensions.ts";
export { findLoaded, type Loaded, type LoadPlaces } from "./openclaw/state/loaded.ts";
export { OWN_PLUGIN, pluginFingerprint } from "./openclaw/state/own-plugin.ts";
export { openClawParser } from "./openclaw/transcript.ts";
export { type DiscoverOptions, discover } from "./shared/discovery/discover.ts";
export { SourceMemo } from "./shared/discovery/memo.ts";
export { activeStateFolder } from "./shared/discovery/usual-places.ts";
export { type RuntimeVersion, runtimeVersion } from "./shared/discovery/versions.ts";
export { type Fields, fieldsOf, isFields, listOf } from "./shared/records/json.ts";
export { readLiteral } from "./shared/records/literal.ts";
export { timeOf } from "./shared/records/time.ts";
export { decodeCursor, encodeCursor } from "./shared/stream/cursor.ts";
export { isPresent } from "./shared/stream/presence.ts";
export { type Batch, type CursorLookup, type Discovery, LASTING_CURSOR, type Source } from "./source.ts";
