import { type Fields, fieldsOf, parseJson } from "../../base/mod.ts";
import type { AgentEvent } from "../../contracts/mod.ts";
import { type CallOrigin, SHELL_TOOL, toCallEvent } from "../gemini-cli/calls.ts";
import { normaliseToolName } from "../gemini-cli/mcp-names.ts";
import { listResponses, parseResult, type RecordedEnd, withSiblingText } from "../gemini-cli/outcome.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { type CallResult, type EventIdentity, resultEvent, summariseError } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { addPending, type PendingCall, takePending } from "../shared/records/pending.ts";

export interface OpenCall extends PendingCall {
  isShell: boolean;
  /** The ID of the script that made it. Such a call has succeeded, and waits only for its output. */
  script?: string;
}

/** The record that is being read. */
export interface Turn extends CallOrigin {
  record: Fields;
  identity: EventIdentity;
  pending: OpenCall[];
  events: AgentEvent[];
}

/** Reads the record's `functionCall` at this index. Returns false if it names no tool. */
export function readCall(turn: Turn, functionCall: Fields, index: number): boolean {
  const call = addCall(turn, functionCall, index);
  if (call !== undefined) addPending(turn.pending, call);
  return call !== undefined;
}

export function addCall(turn: Turn, functionCall: Fields, index: number): OpenCall | undefined {
  const { name, args } = unwrapCall(stringOf(functionCall.name), parseArguments(functionCall.args));
  if (name === undefined) return undefined;
  const callId = parseRecordId(functionCall.id);
  const key = `${turn.identity.key}:${callId ?? index}:${shortHash(name + JSON.stringify(args))}`;
  // Gemini's own models give no ID, and the result then has only the tool's name in common with the call.
  const call = { id: callId ?? name, key, shared: turn.identity.shared, isShell: name === SHELL_TOOL };
  turn.events.push(
    toCallEvent(turn, call, { tool: normaliseToolName(name), args, callId, counted: !isScript(name, args) }),
  );
  return call;
}

/** Ends the calls that these parts answer. Returns false if they hold no response. */
export function readResults(turn: Turn, parts: unknown[]): boolean {
  const responses = listResponses(parts);
  const summary = fieldsOf(turn.record.toolCallResult);
  for (const { id, name, response: body } of responses) {
    const call = takePending(turn.pending, parseRecordId(id ?? summary.callId)) ?? takeUnnumbered(turn.pending, name);
    if (call === undefined) continue;
    const isAlone = responses.length === 1;
    const { status, errorType }: Fields = isAlone || summary.callId === id ? summary : {};
    const response = isAlone ? withSiblingText(fieldsOf(body), parts) : fieldsOf(body);
    const result = parseQwenResult({ response, status, isShell: call.isShell }, errorType);
    endScriptCalls(turn, call.id, result.output);
    turn.events.push(resultEvent(turn, call, result));
  }
  return responses.length > 0;
}

/**
 * Only what a script printed is recorded. If it printed a call's result as it was, that is the call's output. Otherwise
 * any of the text may have come from that call.
 */
function endScriptCalls(turn: Turn, script: string, printed: string): void {
  const calls = turn.pending.filter((call) => call.script === script);
  if (calls.length === 0) return;
  const lines = printed.split("\n");
  const parsed = lines.map((line) => (line.startsWith('{"callId"') ? parseJson(line) : undefined));
  const rest = lines.filter((_, index) => parsed[index] === undefined).join("\n");
  for (const call of calls) {
    takePending(turn.pending, call.id);
    const own = parsed.map(fieldsOf).find(({ callId }) => callId === call.id);
    const end = own ? { response: { output: own.output }, isShell: call.isShell } : undefined;
    turn.events.push(resultEvent(turn, call, end ? parseResult(end) : { outcome: "succeeded", output: rest }));
  }
}

/** A hook's denial is worded by the hook, and only the error's type shows what it is. */
export function parseQwenResult(end: RecordedEnd, errorType: unknown): CallResult {
  const result = parseResult(end);
  if (errorType !== "execution_denied" || result.outcome === "denied") return result;
  return { ...result, outcome: "denied", reason: summariseError(result.output) };
}

/** In code mode, a script only makes other calls. */
export function isScript(name: string | undefined, args: Fields): boolean {
  return name === "exec" && typeof args.source === "string";
}

/** A tool that was found by `tool_search` is called through `tool_call`. */
export function unwrapCall(name: string | undefined, args: Fields): { name: string | undefined; args: Fields } {
  const inner = name === "tool_call" ? stringOf(args.name) : undefined;
  return inner === undefined ? { name, args } : { name: inner, args: parseArguments(args.arguments) };
}

/** The earliest call of this tool that had no ID, since results come in the order of their calls. */
function takeUnnumbered(pending: OpenCall[], name: unknown): OpenCall | undefined {
  const index = pending.findIndex(({ id }) => id === name);
  return index < 0 ? undefined : pending.splice(index, 1)[0];
}
