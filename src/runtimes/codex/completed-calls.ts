/** Takes what really ran from a completed item, and counts it unless an earlier record already has. */
import type { Fields } from "../../base/mod.ts";
import { callEvent, type EventIdentity, exitEvent, resultEvent } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { stringOf, stringsOf } from "../shared/records/json.ts";
import { takePending } from "../shared/records/pending.ts";
import { type CompletedCall, parseCompletedCall } from "./completed-items.ts";
import { COMMAND, type Signature, signatureOf } from "./signature.ts";
import { type CallState, identify, type RolloutItem, type WrittenCall } from "./state.ts";

/** How the ID of a call that a script made starts. A direct call's item has the call's own ID. */
const IN_SCRIPT = "exec-";
const MAX_EARLIER_COMMANDS = 16;

/** `report` is an `item_completed` event's item, or any other event. */
export function readReport(item: RolloutItem, report: Fields): void {
  const { state, events } = item;
  const isInScript = stringOf(report.id ?? report.call_id)?.startsWith(IN_SCRIPT) ?? false;
  const isExecution = report.type === "CommandExecution";
  // The user's own `!` command is no call. Its output is read from the message that shows it to the model.
  if (report.source === "user_shell" || !(isInScript || isExecution || state.scripts.length > 0)) return;
  // Each poll of a process repeats its command.
  if (report.source === "unified_exec_interaction") return;
  const call = parseCompletedCall(item.context, report);
  if (call === undefined) return;
  const signature = signatureOf(call, state.folders);
  if (signature.kind === COMMAND && isInScript) state.reportsCommands = true;
  if (!isInScript && isAnnounced(state, call, signature)) {
    const started = takePending(state.running, parseRecordId(report.process_id));
    if (started !== undefined) events.push(exitEvent(item, started, call.result));
  } else if (!state.pending.some(({ command }) => command === signature.content) || state.scripts.length > 0) {
    readScriptedCall(item, call, signature);
  }
}

function isAnnounced(
  { announced, pending, running }: CallState,
  { id }: CompletedCall,
  { content }: Signature,
): boolean {
  if (announced.includes(shortHash(id)) || pending.some((call) => call.id === id)) return true;
  if (running.some(({ key }) => key.startsWith(`${id}:`))) return true;
  const index = announced.lastIndexOf(content);
  if (index >= 0) announced.splice(index, 1);
  return index >= 0;
}

function readScriptedCall(item: RolloutItem, call: CompletedCall, signature: Signature): void {
  const { state, events } = item;
  const written = findWritten(state, signature);
  if (!state.reportsCommands && written?.isComputed) showPassedOutput(item, call, written);
  state.written = state.written.filter((other) => other !== written);
  const add = (identity: EventIdentity, counted: boolean): void => {
    const { tool, description, id, result } = call;
    const event = callEvent(item, identity, {
      tool,
      description,
      folders: state.folders,
      counted,
      callId: stringOf(id),
    });
    events.push(event, resultEvent(item, identity, result));
  };
  if (written === undefined) {
    add(identify(state, call.id, call.content), !takePrepayment(state, signature));
  } else if (written.deferredTool !== undefined) {
    add(written, true);
  } else {
    const settle = isOpen(state, written) ? resultEvent : exitEvent;
    const differs = written.content !== signature.content || written.folder !== signature.folder;
    // The signature of a patch leaves out its text.
    const isCorrected = written.isComputed && (differs || call.tool === "apply_patch");
    events.push(settle(item, written, isCorrected ? { ...call.result, output: "" } : call.result));
    if (isCorrected) add(identify(state, call.id, call.content), false);
  }
}

/** The same call, or else one of the same tool that a running script computes. */
function findWritten(state: CallState, { kind, content, folder }: Signature): WrittenCall | undefined {
  const ofKind = state.written.filter((call) => call.kind === kind);
  const same = ofKind.filter((call) => call.content === content);
  const open = same.filter((call) => isOpen(state, call));
  return (
    open.find((call) => call.folder === folder) ??
    open[0] ??
    same.at(-1) ??
    ofKind.find((call) => call.isComputed && isOpen(state, call)) ??
    ofKind.findLast((call) => call.isComputed && !state.scripts.some(({ prepaid }) => prepaid))
  );
}

function isOpen({ scripts }: CallState, call: WrittenCall): boolean {
  return scripts.some(({ key }) => key === call.script);
}

/** Whether a script was already counted in this call's place. */
function takePrepayment(state: CallState, { kind }: Signature): boolean {
  const script = state.scripts.findLast(({ prepaid }) => prepaid);
  if (script !== undefined) script.prepaid = false;
  else if (kind === COMMAND && state.prepaidCommands > 0) state.prepaidCommands--;
  else return false;
  return true;
}

/**
 * Where commands have no items, their output is recorded only if the script prints it. The computed arguments of a later
 * call may be all that shows a secret which one of them read.
 */
function showPassedOutput(item: RolloutItem, call: CompletedCall, written: WrittenCall): void {
  const { written: all } = item.state;
  const earlier = all
    .slice(0, all.indexOf(written))
    .filter(({ script, kind }) => script === written.script && kind === COMMAND);
  const output = stringsOf(Object.values(call.args)).join("\n");
  for (const command of earlier.slice(-MAX_EARLIER_COMMANDS)) {
    const event = resultEvent(item, command, { outcome: "unknown", output });
    item.events.push({ ...event, key: `${command.key}:passed:${call.id}` });
  }
}
