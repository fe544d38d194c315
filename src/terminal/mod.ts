/** How things look on a terminal. Every view spells out the control characters in the text that it is given. */
export { Output } from "./output.ts";
export { createProgress, type Progress } from "./progress.ts";
export { hanging, PLAIN_SCREEN, paint, type Screen, screenOf } from "./screen.ts";
export { auditTable } from "./views/audit-table.ts";
export { conflictLines, entityNote, searchLines } from "./views/entity-note.ts";
export { lineageTree, neighborTree } from "./views/entity-tree.ts";
export { evaluationLines, mixLines, tuningLines } from "./views/evaluation.ts";
export { explanationLines } from "./views/explanation.ts";
export { findingNote } from "./views/finding-note.ts";
export { findingTable } from "./views/finding-table.ts";
export { eventLines, qualityLines, riskNote } from "./views/ontology-reports.ts";
export type { ViewOptions } from "./views/parts.ts";
export { failureLines, ruleNote, ruleTable } from "./views/rule-views.ts";
export { runSummary } from "./views/run-summary.ts";
export { sessionHeading, sessionTable, timeline } from "./views/session-views.ts";
export { backfillLines, backupLines, restoreLines } from "./views/store-views.ts";
export { type Silences, silenceLines, suppressedLines } from "./views/suppression-views.ts";
export { breakdownText, counted } from "./words.ts";
