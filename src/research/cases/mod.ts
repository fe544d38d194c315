/** Cases: findings and alerts grouped, with the evidence, hypotheses, indicators and tasks of an investigation. */
export { addEvidence, addHypothesis, weighEvidence } from "./evidence.ts";
export { resolveCaseId } from "./ids.ts";
export { hostIndicator } from "./indicator.ts";
export { listCases, listTasks } from "./list.ts";
export { addIndicators, addToCase, removeFromCase } from "./members.ts";
export { readCase } from "./read.ts";
export { caseReport } from "./report.ts";
export { addTask, changeTask } from "./tasks.ts";
export { addCaseNote, assignCase, dismissCase, openCase, promoteCandidate, setCaseStatus } from "./workflow.ts";
