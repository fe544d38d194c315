/** The finding store: matches grouped into episodes, their evidence and sessions, triage, queries and reports. */

export { agentName } from "./agents/name.ts";
export { configurationPlaces } from "./agents/places.ts";
export { countSessionsOff, mayHideFlags } from "./agents/session-modes.ts";
export { updateAsked } from "./asked.ts";
export { type ConfiguredItemRow, listConfiguredItems } from "./configured-items.ts";
export { csvLines, findingsCsv } from "./csv.ts";
export { updateEvidenceOutcome, updateEvidenceText } from "./evidence.ts";
export { readFinding, resolveFindingId } from "./finding.ts";
export { ALLOWED_ADVICE, BLOCKED_ADVICE, isGuardDecision, stepHeadline, wasBlocked } from "./guard-decision.ts";
export { guardDecisionMatches } from "./guard-matches.ts";
export { SYSTEM_ACTOR } from "./history.ts";
export { findingsJson } from "./json.ts";
export { countFindings, emptyBreakdown, type FindingFilter, listFindings, sumBreakdown } from "./list.ts";
export { findingTimeRange, groupFindings } from "./overview.ts";
export { expectPolicyChange, isPolicyReviewed, POLICY_CHANGE_RULE, reviewPolicy } from "./policy-review.ts";
export {
  closeFinding,
  isRaised,
  type RaisedEvidence,
  type RaisedFinding,
  raisedFindingId,
  raiseFinding,
} from "./raise.ts";
export { type MatchedEvent, recordMatches, renameSession } from "./record.ts";
export { type Report, refreshReport, reportPath, SNAPSHOT_RETENTION, writeReport } from "./report.ts";
export { toSessionFilter } from "./session-activity.ts";
export { listSessionSecrets } from "./session-secrets.ts";
export { projectName, sessionTitle } from "./session-title.ts";
export {
  countSessions,
  findSession,
  listSessions,
  readSession,
  type Session,
  type SessionFilter,
  type SessionSortKey,
} from "./sessions.ts";
export { parseEffects } from "./stored-effects.ts";
export { readStory } from "./story.ts";
export {
  countSuppressionHits,
  readEvidenceEvents,
  type SuppressionHits,
} from "./suppressed.ts";
export {
  countPrunedCalls,
  eventsAround,
  sessionEvents,
  sessionEventsPage,
  type TimelineEvent,
  type TimelineSortKey,
} from "./timeline.ts";
export { addNote, setDisposition, setStatus, type TriageResult } from "./triage.ts";
