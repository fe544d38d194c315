/** Cases: findings and alerts grouped, with the evidence, hypotheses, indicators and tasks of an investigation. */

export { describeCaseChange, partName } from "./describe-change.ts";
export { addEvidence, addHypothesis, weighEvidence } from "./evidence.ts";
export { resolveCaseId } from "./ids.ts";
export { hostIndicator, parseIndicator } from "./indicator.ts";
export { listCases, listTasks } from "./list.ts";
export { addIndicators, addToCase, groupAlertsSince, removeFromCase } from "./members.ts";
export { readCase } from "./read.ts";
export { caseReport } from "./report.ts";
export { addTask, changeTask } from "./tasks.ts";
export { addCaseNote, assignCase, dismissCase, openCase, promoteCandidate, setCaseStatus } from "./workflow.ts";
