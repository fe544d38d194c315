/**
 * A case groups findings and alerts with the evidence, hypotheses, indicators and tasks of an investigation. The
 * interfaces change cases through `app/cases.ts`, which also runs `afterChange`.
 */

export { describeCaseChange, partName } from "./describe-change.ts";
export { type Assessment, addEvidence, addHypothesis, type NewEvidence, weighEvidence } from "./evidence.ts";
export { parseTaskId, resolveCaseId } from "./ids.ts";
export { hostIndicator, parseIndicator } from "./indicator.ts";
export { groupAlertsSince } from "./late-alerts.ts";
export { listCases, listTasks, type TaskSortKey, taskSortKey } from "./list.ts";
export { addIndicators, addToCase, type Members, type NewIndicators, removeFromCase } from "./members.ts";
export { countHistoryEntries, readCase } from "./read.ts";
export { caseReport } from "./report.ts";
export { addTask, changeTask, type NewTask, type TaskChange } from "./tasks.ts";
export {
  addCaseNote,
  assignCase,
  dismissCase,
  type NewCase,
  openCase,
  promoteCandidate,
  setCaseStatus,
} from "./workflow.ts";
