import { defineCommand } from "citty";
import { ACTION_STATES } from "../src/contracts/mod.ts";
import { resolveFindingId } from "../src/findings/mod.ts";
import { type Context, defineTool, parseCount, parseWord, parseWords, runTool } from "../src/interfaces/cli/mod.ts";
import { actionTable, kindLines } from "../src/interfaces/cli/views/action-views.ts";
import {
  approveAction,
  executeAction,
  expireApprovals,
  listActions,
  listKinds,
  readAction,
  rejectAction,
  resolveActionId,
  rollbackAction,
} from "../src/response/actions/mod.ts";
import { ACTOR, change, gateOf, printAction } from "./actions/open.ts";
import { propose } from "./actions/propose.ts";

const ID = { type: "positional", required: true, description: "An action's ID, or a unique start of it" } as const;
const REASON = { type: "string", valueHint: "TEXT", description: "Why, for the history and the audit trail" } as const;

/** So that no action is shown as approved after its term. */
async function settle(context: Context): Promise<void> {
  if ((await expireApprovals(gateOf(context))) > 0) await context.afterChange();
}

const list = defineTool({
  description: "List actions, the latest first",
  args: {
    state: { type: "string", valueHint: "STATE,...", description: ACTION_STATES.join(", ") },
    kind: { type: "string", valueHint: "KIND", description: "Only those of this kind" },
    finding: { type: "string", valueHint: "ID", description: "Only those that remediate this finding" },
    limit: { type: "string", valueHint: "N", description: "List at most this many" },
  },
  async run(args, context) {
    const states = parseWords(args.state, ACTION_STATES, "state");
    const kinds = listKinds().map(({ kind }) => kind);
    const kind = args.kind && parseWord(args.kind, kinds, "kind of action");
    const limit = parseCount(args.limit, "--limit") ?? Infinity;
    const finding = args.finding && resolveFindingId(context.store, args.finding);
    await settle(context);
    const actions = [...listActions(context.store, { states, kind, finding }).take(limit)];
    if (context.json) context.out.json({ actions });
    else if (actions.length > 0) context.out.lines(actionTable(actions, context.screen));
    else context.log.info(`No actions to list. See what can be proposed: ${context.command("actions", "kinds")}`);
  },
});

const show = defineTool({
  description: "Show an action's exact plan, its rollback, its hash and its history",
  args: { id: ID },
  async run({ id }, context) {
    const store = context.requireStore();
    await settle(context);
    printAction(context, readAction(store, resolveActionId(store, id)));
  },
});

const approve = defineTool({
  description: "Approve an action's plan, for a limited time",
  args: {
    id: ID,
    hash: { type: "string", valueHint: "HASH", description: "Only if this is the plan's hash (12 digits or more)" },
    reason: REASON,
    actor: ACTOR,
  },
  run: ({ id, hash, reason, actor }, context) =>
    change(context, (gate) => approveAction(gate, id, { actor: actor ?? context.actor, hash, reason })),
});

const reject = defineTool({
  description: "End an action that has not run, approved or not",
  args: { id: ID, reason: REASON, actor: ACTOR },
  run: ({ id, reason, actor }, context) =>
    change(context, (gate) => rejectAction(gate, id, { actor: actor ?? context.actor, reason })),
});

const execute = defineTool({
  description: "Carry out an approved plan, or finish one that was cut short",
  args: { id: ID, actor: ACTOR },
  run: ({ id, actor }, context) =>
    change(context, (gate) => executeAction(gate, id, { actor: actor ?? context.actor })),
});

const rollback = defineTool({
  description: "Take an action back, unless that would overwrite a later change",
  args: { id: ID, actor: ACTOR },
  run: ({ id, actor }, context) =>
    change(context, (gate) => rollbackAction(gate, id, { actor: actor ?? context.actor })),
});

const kinds = defineTool({
  description: "List the kinds of action, with their targets and parameters",
  run(_args, context) {
    if (context.json) context.out.json({ kinds: listKinds() });
    else context.out.lines(kindLines(listKinds(), context.screen));
  },
});

export const actions = defineCommand({
  meta: { description: "Propose, approve, execute and roll back consequential actions" },
  subCommands: { propose, list, show, approve, reject, execute, rollback, kinds },
});

if (import.meta.main) await runTool(actions, "actions");
