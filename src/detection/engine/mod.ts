/** The rule engine: matches rules against effects, tracks chains and counts, and applies suppressions. Pure. */

export { type DetectorState, newDetectorState, ruleWindowMs } from "./chains-and-counts.ts";
export { parseClassPattern } from "./condition.ts";
export { indexPackages, normalisePackageName, type PackageLookup } from "./denylist.ts";
export { createDetector, createLazyDetector, type DetectedEvent, type Detector, effectKindsOf } from "./detector.ts";
export { continuesEpisode, leadingMatch } from "./episode.ts";
export {
  type EvidenceEvent,
  planSuppressions,
  type SuppressionPlan,
} from "./suppression-plan.ts";
export { narrowestScope } from "./suppression-scope.ts";
