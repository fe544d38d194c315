/** The approval gate, and one executor for each kind of action. */

export { approveAction, expireApprovals, rejectAction } from "./decide.ts";
export { executeAction, performAction } from "./execute.ts";
export type { ActionRequest, Executor } from "./executor.ts";
export { proposalFromRisk } from "./from-risk.ts";
export { approvalTerm, type Gate, needsSecondApprover } from "./gate.ts";
export { COMMON_PARAMETERS, listKinds } from "./kinds.ts";
export { caseOpenedBy } from "./open-case.ts";
export { coverFinding, DEFAULT_TERM, suppressionsIn } from "./policy/mod.ts";
export { type Proposal, proposeAction } from "./propose.ts";
export { type ActionFilter, listActions, readAction, resolveActionId } from "./read.ts";
export { rollbackAction } from "./rollback.ts";
