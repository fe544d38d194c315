/**
 * Actions that need an approval: proposing, approving, executing and rolling back. Each kind of action is an executor
 * in `executors/`. The interfaces take these steps through `app/actions.ts`, which also runs `afterChange`.
 */

export { approvalTtlMs, needsSecondApprover } from "./approval-settings.ts";
export { approveAction, type Decision, expireApprovals, rejectAction } from "./approvals.ts";
export type { ActionContext } from "./context.ts";
export { executeAction, performAction } from "./execute.ts";
export type { ActionRequest, Executor } from "./executor.ts";
export {
  caseOpenedBy,
  coverFinding,
  DEFAULT_SUPPRESSION_PERIOD,
  findRule,
  joinBytes,
  listNames,
  matchesFingerprint,
  moveTree,
  readTree,
  removeTree,
  suppressionsIn,
} from "./executors/mod.ts";
export { proposalFromRisk } from "./from-risk.ts";
export { COMMON_PARAMETERS, listKinds } from "./kinds.ts";
export { type Proposal, proposeAction } from "./propose.ts";
export { type ActionFilter, listActions, readAction, resolveActionId } from "./read.ts";
export { rollbackAction } from "./rollback.ts";
