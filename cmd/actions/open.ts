/** The gate as the command line uses it. */
import type { Store } from "../../db/mod.ts";
import type { Gate } from "../../src/actions/mod.ts";
import type { Remediation } from "../../src/contracts/mod.ts";
import { refreshGuardPolicy } from "../../src/integrations/mod.ts";
import { actionNote, actionOutcome } from "../../src/terminal/mod.ts";
import { type Context, EXIT } from "../cli/mod.ts";
import { project } from "../cli/project.ts";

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
    afterWork: () => refreshGuardPolicy(store, config, (message) => log.warn(message)),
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
  const gate = gateOf(context, context.existingStore);
  const action = await work(gate).finally(() => project(context));
  if (context.json) context.out.json(action);
  else context.out.lines(actionOutcome(action, context.view));
  if (action.state !== "failed") return undefined;
  if (context.json) context.log.error(`${action.id} failed: ${action.result}`);
  return EXIT.failed;
}
