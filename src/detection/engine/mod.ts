/** The rule engine: matches rules against effects, tracks chains and counts, and applies suppressions. Pure. */

export { type DetectorState, newDetectorState, ruleWindowMs as windowOf } from "./chains-and-counts.ts";
export { parseClassPattern } from "./condition.ts";
export { createDetector, type DetectedEvent, type Detector } from "./detector.ts";
export { continuesEpisode, leadingMatch } from "./episode.ts";
export {
  type EvidenceEvent as Witness,
  planSuppressions as coverOf,
  type SuppressionPlan as Cover,
} from "./suppression-plan.ts";
export { narrowestScope } from "./suppression-scope.ts";
