import { defineCommand } from "citty";
import {
  approve,
  execute,
  findActions,
  propose,
  proposeFromRisk,
  reject,
  rollback,
  showAction,
} from "../src/app/actions.ts";
import { localOntology, resolveEntityId } from "../src/app/ontology.ts";
import { UsageError } from "../src/base/mod.ts";
import { ACTION_STATES } from "../src/contracts/mod.ts";
import { resolveFindingId } from "../src/findings/mod.ts";
import { parameterFlags, parseParameters } from "../src/interfaces/cli/action-parameters.ts";
import { type Context, defineTool, parseCount, parseWord, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import { actionListResult, actionResult, kindLines, stepResult } from "../src/interfaces/cli/views/action-views.ts";
import { rowsToFetch } from "../src/interfaces/cli/views/limited-list.ts";
import { listKinds } from "../src/response/actions/mod.ts";

const KINDS = listKinds();
const KIND_NAMES = KINDS.map(({ kind }) => kind);

const ID = { type: "positional", required: true, description: "An action's ID, or a unique prefix of it" } as const;
const REASON = {
  type: "string",
  valueHint: "TEXT",
  description: "The reason to record in the history and the audit trail",
} as const;
const ACTOR = {
  type: "string",
  valueHint: "NAME",
  description: "The name to record (default: your login). It is not verified",
} as const;

const PROPOSAL = {
  kind: { type: "positional", required: false, description: KIND_NAMES.join(", ") },
  target: {
    type: "string",
    valueHint: "TARGET",
    description: "What to act on. `actions kinds` shows the target that each kind takes",
  },
  "from-risk": {
    type: "string",
    valueHint: "ENTITY",
    description: "Propose the next step that `ontology risk` suggests for this entity",
  },
  set: { type: "string", valueHint: "NAME=VALUE,...", description: "Set any parameter that this kind of action takes" },
  actor: ACTOR,
} as const;
const PARAMETERS = parameterFlags(PROPOSAL);

function reportWait({ log }: Context): () => void {
  return () => log.info("Another action is running; waiting for it to end");
}

const proposeTool = defineTool({
  description: "Work out an action's exact plan and store it for approval. Nothing runs yet",
  args: { ...PROPOSAL, ...PARAMETERS } as typeof PROPOSAL,
  async run(args, context) {
    const { target, actor = context.actor } = args;
    const parameters = parseParameters(args, PARAMETERS);
    if (args["from-risk"] !== undefined) {
      if (args.kind ?? target) throw new UsageError("--from-risk chooses the kind and the target itself.");
      context.requireStore();
      const [ontology, entity] = [localOntology(context), resolveEntityId(context, args["from-risk"])];
      return actionResult(context, await proposeFromRisk(context, ontology, { entity, parameters, actor }));
    }
    if (args.kind === undefined) throw new UsageError("Missing KIND, or --from-risk ENTITY.");
    const kind = parseWord(
      args.kind,
      KINDS.flatMap(({ kind, aliases }) => [kind, ...aliases]),
      "kind of action",
    );
    if (target === undefined) throw new UsageError("Missing --target.");
    return actionResult(context, await propose(context, { kind, target, parameters, actor }));
  },
});

const listTool = defineTool({
  description: "List actions, newest first",
  args: {
    state: { type: "string", valueHint: "STATE,...", description: ACTION_STATES.join(", ") },
    kind: { type: "string", valueHint: "KIND", description: "Only actions of this kind" },
    finding: { type: "string", valueHint: "ID", description: "Only actions that remediate this finding" },
    limit: { type: "string", valueHint: "N", description: "List at most this many" },
  },
  async run(args, context) {
    const states = parseWords(args.state, ACTION_STATES, "state");
    const kind = args.kind && parseWord(args.kind, KIND_NAMES, "kind of action");
    const limit = parseCount(args.limit, "--limit");
    const finding = args.finding && resolveFindingId(context.store, args.finding);
    const found = await findActions(context, { states, kind, finding, limit: rowsToFetch(limit) });
    return actionListResult(context, found, limit);
  },
});

const showTool = defineTool({
  description: "Show an action's exact plan, its rollback, its hash and its history",
  args: { id: ID },
  async run({ id }, context) {
    context.requireStore();
    return actionResult(context, await showAction(context, id));
  },
});

const approveTool = defineTool({
  description: "Approve an action's plan. The approval expires if it is not used in time",
  args: {
    id: ID,
    hash: {
      type: "string",
      valueHint: "HASH",
      description: "Approve only if the plan has this hash (12 digits or more)",
    },
    reason: REASON,
    actor: ACTOR,
  },
  async run({ id, hash, reason, actor }, context) {
    context.requireStore();
    return stepResult(context, await approve(context, id, { actor: actor ?? context.actor, hash, reason }));
  },
});

const rejectTool = defineTool({
  description: "Reject a proposed or approved action that has not run",
  args: { id: ID, reason: REASON, actor: ACTOR },
  async run({ id, reason, actor }, context) {
    context.requireStore();
    return stepResult(context, await reject(context, id, { actor: actor ?? context.actor, reason }));
  },
});

const executeTool = defineTool({
  description: "Carry out an approved plan, or finish one that was interrupted",
  args: { id: ID, actor: ACTOR },
  async run({ id, actor }, context) {
    context.requireStore();
    const options = { actor: actor ?? context.actor, onWait: reportWait(context) };
    return stepResult(context, await execute(context, id, options));
  },
});

const rollbackTool = defineTool({
  description: "Undo an action, unless that would overwrite a later change",
  args: { id: ID, actor: ACTOR },
  async run({ id, actor }, context) {
    context.requireStore();
    const options = { actor: actor ?? context.actor, onWait: reportWait(context) };
    return stepResult(context, await rollback(context, id, options));
  },
});

const kindsTool = defineTool({
  description: "List the kinds of action, with their targets and parameters",
  run: (_args, { screen }) => ({ value: { kinds: KINDS }, view: () => kindLines(KINDS, screen) }),
});

export const actions = defineCommand({
  meta: { description: "Propose, approve, execute and roll back changes that need approval" },
  subCommands: {
    propose: proposeTool,
    list: listTool,
    show: showTool,
    approve: approveTool,
    reject: rejectTool,
    execute: executeTool,
    rollback: rollbackTool,
    kinds: kindsTool,
  },
});

if (import.meta.main) await runTool(actions, "actions");
