/** The gate as the command line uses it. */
import type { Store } from "../../db/mod.ts";
import type { Remediation } from "../../src/contracts/mod.ts";
import { type Context, EXIT } from "../../src/interfaces/cli/mod.ts";
import { actionNote, actionOutcome } from "../../src/interfaces/cli/views/action-views.ts";
import type { Gate } from "../../src/response/actions/mod.ts";

export const ACTOR = {
  type: "string",
  valueHint: "NAME",
  description: "The name to record (default: your login). It is taken on trust",
} as const;

export function gateOf(context: Context, store: Store = context.store): Gate {
  const { config, log } = context;
  return {
    store,
    config,
    onWait: () => log.info("Another action is running; waiting for it to end"),
  };
}

export function printAction(context: Context, action: Remediation): void {
  if (context.json) context.out.json(action);
  else context.out.lines(actionNote(action, context.view));
}

/** Runs one command on a stored action, and returns the exit status. Even a refusal may have recorded an expiry. */
export async function change(
  context: Context,
  work: (gate: Gate) => Promise<Remediation>,
): Promise<number | undefined> {
  const gate = gateOf(context, context.requireStore());
  const action = await work(gate).finally(() => context.afterChange());
  if (context.json) context.out.json(action);
  else context.out.lines(actionOutcome(action, context.view));
  if (action.state !== "failed") return undefined;
  if (context.json) context.log.error(`${action.id} failed: ${action.result}`);
  return EXIT.failed;
}
