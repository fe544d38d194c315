/** Settles the calls of a script that no completed item reported, from the script's output. */
import { take } from "../../base/mod.ts";
import { type CallResult, callEvent, exitEvent, resultEvent, summariseError } from "../shared/records/events.ts";
import { shortHash } from "../shared/records/hash.ts";
import { type CodexResult, isRefusal } from "./outcome.ts";
import { COMMAND, PATCH } from "./signature.ts";
import type { OpenScript, RolloutItem, WrittenCall } from "./state.ts";

const SCRIPT_ERROR = "Script error:\n";
const CAUGHT_REFUSAL = /^(?:Error: )?((?:Command|Tool call) blocked by PreToolUse hook: .*)/gm;
const REFUSED_COMMAND = /\. Command: (.+)$/s;
/** Each copy of the output is analysed, so only this many calls get one. */
const MAX_SHARING_OUTPUT = 16;

export function readScriptOutput(item: RolloutItem, script: OpenScript, result: CodexResult): void {
  const { state, events } = item;
  const settle = script.cell === undefined ? resultEvent : exitEvent;
  if (result.cell !== undefined) {
    if (script.cell === undefined) events.push(resultEvent(item, script, result));
    script.cell = result.cell;
    return;
  }
  state.scripts = state.scripts.filter((open) => open !== script);
  const errorAt = result.outcome === "failed" ? result.output.lastIndexOf(SCRIPT_ERROR) : -1;
  const error = errorAt < 0 ? "" : result.output.slice(errorAt + SCRIPT_ERROR.length);
  const printed = errorAt < 0 ? result.output : result.output.slice(0, errorAt);
  for (const [, refusal = ""] of take(printed.matchAll(CAUGHT_REFUSAL), MAX_SHARING_OUTPUT)) {
    // Without items, a command that ran and printed these words would look the same.
    const isCredible = state.reportsCommands || REFUSED_COMMAND.test(refusal);
    const call = isCredible ? findRefused(item, script, refusal) : undefined;
    if (call !== undefined) end(item, call, denial(refusal));
  }
  const isScriptDenied = isRefusal(error) && !readFatalRefusal(item, script, error);
  if (error.startsWith("apply_patch ")) {
    const patch = unreported(item, script).find(({ kind }) => kind === PATCH);
    if (patch !== undefined) end(item, patch, { outcome: "failed", reason: summariseError(error), output: "" });
  }

  // The combined output does not say how each call ended, but it may show a secret that one of them read.
  const rest = unreported(item, script);
  for (const [index, call] of rest.entries()) {
    announce(item, call);
    if (rest.length - index <= MAX_SHARING_OUTPUT)
      events.push(resultEvent(item, call, { outcome: "unknown", output: result.output }));
  }
  // A command may still be running, and is then reported when it exits.
  const mayRun = (call: WrittenCall): boolean => call.kind === COMMAND && state.reportsCommands === true;
  state.written = state.written.filter((call) => call.script !== script.key || mayRun(call));
  if (script.prepaid && script.hasCommands && state.reportsCommands && errorAt < 0) state.prepaidCommands++;
  events.push(settle(item, script, isScriptDenied ? { ...denial(error), output: result.output } : result));
}

/** Reads the refusal that ended a script. Returns false if it cannot tell which call was refused. */
function readFatalRefusal(item: RolloutItem, script: OpenScript, refusal: string): boolean {
  const calls = unreported(item, script);
  const refused = findRefused(item, script, refusal);
  if (refused === undefined) return calls.length === 0 && addRefusedCall(item, script, refusal);
  end(item, refused, denial(refusal));
  for (const call of script.isConcurrent ? [] : calls.slice(calls.indexOf(refused) + 1)) {
    end(item, call, { outcome: "failed", reason: "not run: an earlier call was refused", output: "" });
  }
  return true;
}

/** Adds a call that the script built as it ran. Only some releases say what its command was. */
function addRefusedCall(item: RolloutItem, script: OpenScript, refusal: string): boolean {
  const cmd = REFUSED_COMMAND.exec(refusal)?.[1];
  if (cmd === undefined && script.prepaid) return false;
  const identity = { key: `${script.key}:refused`, shared: true };
  const call =
    cmd === undefined
      ? { tool: "exec", description: { text: "A call whose arguments were not recorded", actions: [] } }
      : { tool: "exec_command", description: item.context.describeCall("exec_command", { cmd }) };
  item.events.push(
    callEvent(item, identity, { ...call, folders: item.state.folders, counted: !script.prepaid }),
    resultEvent(item, identity, denial(refusal)),
  );
  return true;
}

function findRefused(item: RolloutItem, script: OpenScript, refusal: string): WrittenCall | undefined {
  const isTool = /^(?:Tool call|MCP tool call|user \w+ MCP)/.test(refusal);
  const calls = unreported(item, script).filter(({ kind }) => (kind !== COMMAND && kind !== PATCH) === isTool);
  const command = REFUSED_COMMAND.exec(refusal)?.[1];
  const named = command === undefined ? undefined : calls.find(({ content }) => content === shortHash(command));
  // The calls before the refused one have had their items, unless they run side by side or get none.
  const isFirst = calls.length === 1 || (!script.isConcurrent && (isTool || item.state.reportsCommands));
  return named ?? (isFirst ? calls[0] : undefined);
}

function unreported({ state }: RolloutItem, script: OpenScript): WrittenCall[] {
  return state.written.filter((call) => call.script === script.key);
}

function denial(refusal: string): CallResult {
  return { outcome: "denied", reason: summariseError(refusal), output: "" };
}

function end(item: RolloutItem, call: WrittenCall, result: CallResult): void {
  item.state.written = item.state.written.filter((other) => other !== call);
  announce(item, call);
  item.events.push(resultEvent(item, call, result));
}

/** Adds the event of a call that was waiting for its arguments in vain. */
function announce(item: RolloutItem, call: WrittenCall): void {
  const { deferredTool: tool } = call;
  if (tool === undefined) return;
  const description = item.context.describeCall(tool, {});
  item.events.push(callEvent(item, call, { tool, description, folders: item.state.folders, counted: true }));
}
