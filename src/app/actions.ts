/** Proposing, approving, executing and rolling back actions. Every step is followed by `afterChange`. */
import type { OntologyReader, Remediation } from "../contracts/mod.ts";
import {
  type ActionContext,
  type ActionFilter,
  approveAction,
  type Decision,
  executeAction,
  expireApprovals,
  listActions,
  type Proposal,
  performAction,
  proposalFromRisk,
  proposeAction,
  readAction,
  rejectAction,
  resolveActionId,
  rollbackAction,
} from "../response/actions/mod.ts";
import type { App } from "./app.ts";

export interface WaitOptions {
  /** Called if the step has to wait for another to end. */
  onWait?(): void;
}

/**
 * `afterChange` follows even if the step throws: it may have recorded an expiry, or changed the policy part of the way.
 */
async function takeStep(
  app: App,
  step: (context: ActionContext) => Promise<Remediation>,
  { onWait }: WaitOptions = {},
): Promise<Remediation> {
  const context = { store: app.store, config: app.config, onWait };
  try {
    return await step(context);
  } finally {
    await app.afterChange();
  }
}

export function propose(app: App, proposal: Proposal): Promise<Remediation> {
  return takeStep(app, (context) => proposeAction(context, proposal));
}

/** Proposes what an entity's risk assessment recommends. `parameters` override those that it suggests. */
export async function proposeFromRisk(
  app: App,
  ontology: Pick<OntologyReader, "risk">,
  { entity, parameters, actor }: { entity: string } & Pick<Proposal, "parameters" | "actor">,
): Promise<Remediation> {
  const recommended = await proposalFromRisk(ontology, entity);
  return await propose(app, { ...recommended, parameters: { ...recommended.parameters, ...parameters }, actor });
}

export function approve(app: App, typed: string, decision: Decision & { hash?: string }): Promise<Remediation> {
  return takeStep(app, (context) => approveAction(context, typed, decision));
}

export function reject(app: App, typed: string, decision: Decision): Promise<Remediation> {
  return takeStep(app, (context) => rejectAction(context, typed, decision));
}

export function execute(app: App, typed: string, options: { actor: string } & WaitOptions): Promise<Remediation> {
  return takeStep(app, (context) => executeAction(context, typed, options), options);
}

export function rollback(app: App, typed: string, options: { actor: string } & WaitOptions): Promise<Remediation> {
  return takeStep(app, (context) => rollbackAction(context, typed, options), options);
}

/** Proposes, approves and executes as one actor. If a second approver is required, it only proposes. */
export function perform(app: App, proposal: Proposal, options: WaitOptions = {}): Promise<Remediation> {
  return takeStep(app, (context) => performAction(context, proposal), options);
}

export async function findActions(app: App, filter: ActionFilter): Promise<Remediation[]> {
  await recordExpiries(app);
  return listActions(app.store, filter);
}

export async function showAction(app: App, typed: string): Promise<Remediation> {
  await recordExpiries(app);
  return readAction(app.store, resolveActionId(app.store, typed));
}

/** Runs before each read, so that no action is shown as approved after its approval has expired. */
async function recordExpiries(app: App): Promise<void> {
  if ((await expireApprovals({ store: app.store, config: app.config })) > 0) await app.afterChange();
}
