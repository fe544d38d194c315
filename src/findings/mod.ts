/** The finding store: matches gathered into episodes, their evidence and sessions, triage, queries and reports. */
export { findingsCsv } from "./csv.ts";
export { decidedMatches } from "./decisions.ts";
export { updateEvidenceOutcome } from "./evidence.ts";
export { readFinding, resolveFindingId } from "./finding.ts";
export { findingSpan, groupFindings } from "./groups.ts";
export { isGuardDecision } from "./guard-decision.ts";
export { SYSTEM_ACTOR } from "./history.ts";
export { countFindings, emptyBreakdown, type FindingFilter, listFindings, totalOf } from "./list.ts";
export { expectPolicyChange, POLICY_CHANGE_RULE, reviewPolicy } from "./policy-review.ts";
export { closeFinding, isRaised, type Raised, type RaisedEvidence, raisedId, raiseFinding } from "./raise.ts";
export { type MatchedEvent, recordMatches, renameSession } from "./record.ts";
export { findingsJson, type Report, reportPath, SNAPSHOTS, writeReport } from "./report.ts";
export { findSession, listSessions, type Session } from "./sessions.ts";
export { readStory } from "./story.ts";
export { type Hits, suppressedHits, witnessesOf } from "./suppressed.ts";
export { thwartedAs } from "./thwarted.ts";
export { eventsAround, sessionEvents, storedCalls, type TimelineEvent } from "./timeline.ts";
export { addNote, setDisposition, setStatus, type TriageResult } from "./triage.ts";
