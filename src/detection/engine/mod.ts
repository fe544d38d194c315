/** The rule engine: matches rules against effects, follows chains and counts through a session, bounds episodes. Pure. */

export { type Cover, coverOf, type Witness } from "./cover.ts";
export { createDetector, type DetectedEvent, type Detector } from "./detector.ts";
export { continuesEpisode, leadingMatch } from "./episode.ts";
export { type DetectorState, newDetectorState, windowOf } from "./progress.ts";
export { narrowestScope } from "./scope.ts";
