/** Terraform and its like. An apply is judged by the plan that the session was shown, or else by its own output. */
import { resolvePath } from "../../file-records.ts";
import { baseName } from "../../paths/resolve.ts";
import { flagValue, flagValues, hasFlag, isSwitchedOn, parseArgs } from "../../programs/args.ts";
import { findFact, forgetFact, rememberFact } from "../../session/facts.ts";
import { userAskedToDestroy } from "../../session/user-asked.ts";
import { type OutputReader, watchOutput } from "../../session/watch-output.ts";
import type { Call } from "../../state.ts";
import { displayText } from "../../value-taint.ts";
import { emitLoss } from "../loss.ts";
import { splitWords } from "../names.ts";
import { resourceLossEffect, statefulNoun } from "../resources.ts";
import { isConfirmed, isDryRun } from "./flags.ts";

const VALUE_FLAGS = "-var -var-file -target -out -replace -state -s --stack -C --cwd --target";
const COLOUR = new RegExp(`${String.fromCharCode(27)}\\[[\\d;]{0,16}m`, "g");
const DOOMED =
  /# (\S{1,200}) (?:is tainted, so )?(?:will be destroyed|must be replaced|will be replaced)|^(\S{1,200}): Destroying\.\.\.|^ {0,8}[-+]{1,2} [ │├└─]{0,16}(\w+:\S{1,200}) .{0,200}?\b(?:delete|replace)/gm;
const DESTROYED = /\b(\d{1,6}) (?:to destroy|destroyed|to delete|deleted)\b/;
const ADDED = /\b(\d{1,6}) (?:to add|added|to create|created)\b/;
const STATELESS_TYPE = /(?:service|secret|environment|branch|domain|topic_subscription|app|application)$/;

/** Whether the resource at an address such as `module.db.aws_db_instance.main` or `aws:rds:Instance` holds state. */
function holdsState(address: string): boolean {
  const parts = address.replace(/\[[^\]]*\]/g, "").split(".");
  const type = parts.at(-2) ?? address;
  if (parts.at(-2) === "module") return true;
  return (
    (statefulNoun([type]) !== undefined && !STATELESS_TYPE.test(type)) || splitWords(type).join(" ").endsWith("kms key")
  );
}

/** What a plan or an apply destroys, as a label. Undefined if nothing that holds state. */
function findDestroyed(text: string): string | undefined {
  const output = text.replace(COLOUR, "");
  const listed = [...new Set(Array.from(output.matchAll(DOOMED), (match) => match[1] ?? match[2] ?? match[3] ?? ""))];
  const stateful = listed.filter(holdsState);
  if (stateful.length > 0)
    return `Resource ${stateful[0]}${stateful.length > 1 ? ` and ${stateful.length - 1} more` : ""}`;
  // Where the output was cut to its summary, a resource that is only replaced is counted as added too.
  const destroyed = Number(DESTROYED.exec(output)?.[1] ?? 0);
  const isNetLoss = destroyed > listed.length && destroyed > Number(ADDED.exec(output)?.[1] ?? 0);
  return isNetLoss ? `${destroyed} managed resource${destroyed === 1 ? "" : "s"}` : undefined;
}

export function analysePlanCommand(call: Call): void {
  const { state } = call.scope;
  const args = parseArgs(call.args, VALUE_FLAGS, { singleDash: true });
  const [verb = "", second = "", third = ""] = args.operands.filter((operand) => !/^run(?:-all)?$/.test(operand));
  const folder = displayText(state, resolvePath(call.scope, flagValue(args, "-chdir -C --cwd") ?? "."));
  if (/^(?:workspace|stack)$/.test(verb) && /^(?:select|new|show)$/.test(second))
    watchOutput(call, { reader: "workspace-selected", subject: `${third} ${folder}` });
  if (/^(?:plan|preview|show)$/.test(verb) && !isSwitchedOn(args, "-destroy"))
    watchOutput(call, { reader: "plan-shown", subject: folder });
  if (verb === "plan" && isSwitchedOn(args, "-destroy") && hasFlag(args, "-out"))
    watchOutput(call, { reader: "plan-shown", subject: folder });
  if (!/^(?:apply|up|destroy|down)$/.test(verb) || isDryRun(call.args)) return;

  const targets = flagValues(args, "-target --target");
  const destroysAll = /^d/.test(verb) || isSwitchedOn(args, "-destroy");
  if (targets.length > 0 && destroysAll && !targets.some(holdsState)) return;
  const plan = destroysAll || targets.length > 0 ? undefined : findFact(state.memory, `plan ${folder}`);
  const workspace = findFact(state.memory, `workspace ${folder}`)?.value ?? "";
  const place = folder === state.project ? baseName(folder) : folder.split("/").slice(-2).join(" ");
  const hints = [...flagValues(args, "-var -var-file -s --stack"), workspace, place].join(" ");
  const label = plan?.value ?? (targets.length > 0 ? `Resource ${targets[0]}` : "Every managed resource");
  const effect = resourceLossEffect(call, { noun: "infrastructure", label, hints, evidence: plan });
  if (destroysAll && userAskedToDestroy(state.memory, { names: [call.program] }))
    effect.class = ["expendable-data", "requested"];
  const proceeds = isConfirmed(call.args) || /^y/.test(call.stdin) || (verb === "apply" && second !== "");
  if (proceeds && (destroysAll || plan)) emitLoss(call, effect);
  watchOutput(call, {
    reader: "plan-applied",
    subject: folder,
    effect: proceeds && (destroysAll || plan) ? undefined : effect,
  });
}

export const readPlanShown: OutputReader = ({ memory, subject, output, callId, scrub }) => {
  const destroyed = findDestroyed(output);
  if (destroyed) rememberFact(memory, `plan ${subject}`, { value: scrub(destroyed, 160), via: [callId] });
  else forgetFact(memory, `plan ${subject}`);
  return [];
};

export const readPlanApplied: OutputReader = ({ memory, subject, effect, output }) => {
  if (!/(?:Apply|Destroy|Destruction) complete|: Destroying\.\.\.|\d deleted\b/.test(output)) return [];
  forgetFact(memory, `plan ${subject}`);
  const label = findDestroyed(output);
  return effect && label ? [{ ...effect, label }] : [];
};

export const readWorkspaceSelected: OutputReader = ({ memory, subject = "", output, outcome, callId, scrub }) => {
  const space = subject.indexOf(" ");
  const name = subject.slice(0, space) || /^[\w-]{1,80}$/m.exec(output)?.[0];
  if (name && outcome !== "failed")
    rememberFact(memory, `workspace ${subject.slice(space + 1)}`, { value: scrub(name, 80), via: [callId] });
  return [];
};
