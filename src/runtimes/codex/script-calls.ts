/**
 * Code mode: the model's only call is `exec`, whose JavaScript makes the real ones. A call that is written out in the
 * script is reported at once, because it may be blocked or never end, and then no item will report it.
 * `completed-calls.ts` adds what really ran.
 */

import { fieldsOf, parseJson } from "../../base/mod.ts";
import { callEvent } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { firstString, stringOf } from "../shared/records/json.ts";
import { addPending } from "../shared/records/pending.ts";
import { isMcpToolName } from "../shared/tools/mcp-name.ts";
import { describeCommand } from "../shared/tools/shell.ts";
import { readCall } from "./calls.ts";
import { findLiteralCalls, findLoopedCalls, type ScriptCall } from "./script.ts";
import { signatureOf } from "./signature.ts";
import { identify, type OpenScript, type RolloutItem } from "./state.ts";

/** Reads a call of `exec`. Some clients give it JSON, which holds either a command or the script. */
export function readScript(item: RolloutItem, id: string, input: string): void {
  const { state, events } = item;
  const identity = identify(state, id, input);
  const args = fieldsOf(/^\s*\{/.test(input) ? parseJson(input) : undefined);
  if (describeCommand(args) !== undefined) {
    readCall(item, { id, tool: "exec", args }, identity);
    return;
  }
  const text = firstString(args, ["code", "input", "script", "source"]) ?? input;
  const found = findLiteralCalls(text);
  const [written, unwrapped] = text === input ? [found, []] : [[], found];
  const counted = written.length === 0;
  const traits = { isConcurrent: /\bPromise\s*\./.test(text), hasCommands: /\bexec_command\b/.test(text) };
  const script: OpenScript = { id, ...identity, ...traits, prepaid: counted };
  const call = { tool: "exec", description: { text, actions: [] }, folders: state.folders, counted };
  events.push(callEvent(item, script, { ...call, callId: stringOf(id) }));
  addPending(state.scripts, script);

  // Stored events have these keys, so the calls that are found in other ways are numbered apart.
  for (const [index, call] of written.entries()) addWrittenCall(item, script, { ...call, key: `${index}` });
  const inferred = [...unwrapped, ...(state.reportsCommands ? [] : findLoopedCalls(text))];
  for (const [index, call] of inferred.entries()) addWrittenCall(item, script, { ...call, key: `inferred:${index}` });
}

function addWrittenCall(item: RolloutItem, script: OpenScript, call: ScriptCall & { key: string }): void {
  const { folders, written } = item.state;
  const { tool, args, isComputed } = call;
  const identity = { key: `${script.key}:${call.key}`, shared: true };
  const description = item.context.describeCall(tool, args);
  const isDeferred = isComputed && !script.prepaid && isMcpToolName(tool) && Object.keys(args).length === 0;
  const deferredTool = isDeferred ? parseRecordId(tool) : undefined;
  const signature = signatureOf({ tool, args, description }, folders);
  addPending(written, { ...identity, ...signature, script: script.key, isComputed, deferredTool });
  if (!isDeferred)
    item.events.push(callEvent(item, identity, { tool, description, folders, counted: !script.prepaid }));
  script.prepaid = false;
}
