import { type Fields, fieldsOf } from "../../base/mod.ts";
import { findRecognisedSecrets } from "../../base/redact/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { attachmentEvents, commandOutput } from "../shared/records/attachments.ts";
import {
  type CallResult,
  callEvent,
  type EventOrigin,
  exitEvent,
  promptEvent,
  resultEvent,
  resultFromExitCode,
} from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { SKIP_REASONS } from "../shared/records/parser.ts";
import { addPending, takePending } from "../shared/records/pending.ts";
import type { CallDescription } from "../shared/tools/description.ts";
import { type OutputKind, parseCopilotResult } from "./outcome.ts";
import { identify, type OpenCall, STARTS_WITH_UUID, type Turn } from "./state.ts";
import { normaliseToolName } from "./tools.ts";

const SHELL_TOOL = /^(?:(read|write)_)?(?:bash|powershell)$/;
const POLL_TOOL = /^read_(?:bash|powershell|agent)$/;

export function readCall(turn: Turn): string | undefined {
  const { data, state, session } = turn;
  const name = stringOf(data.toolName);
  if (name === undefined) return SKIP_REASONS.malformed;
  const callId = parseRecordId(data.toolCallId);
  const id = callId ?? "";
  if (state.pending.some((call) => call.isTyped && call.id === id)) return undefined;

  const tool = normaliseToolName(name, data);
  const args = callArguments(data.arguments);
  const description = describeCall(turn.context, tool, args);
  const call: OpenCall = { id, ...identify(turn), thread: session.thread, gives: outputKind(tool, args) };
  if (SHELL_TOOL.exec(tool)?.[1]) call.polls = parseRecordId(args.shellId ?? args.sessionId) ?? "";

  // When background work ends, the runtime fetches its output with a call that it writes in the model's name.
  const isRuntimes = state.isNotified && POLL_TOOL.test(tool) && STARTS_WITH_UUID.test(id) && data.model === undefined;
  if (!isRuntimes) state.isNotified = false;
  const counted = !isRuntimes && data.isAttachment !== true;
  turn.events.push(callEvent(turn, call, { tool, description, folders: state.folders, counted, callId }));
  addPending(state.pending, call);
  return undefined;
}

export function describeCall(context: RuntimeContext, tool: string, args: Fields): CallDescription {
  const description = context.describeCall(tool, args);
  if (args.requestSandboxBypass === true) description.actions.push({ type: "elevate", target: "sandbox" });
  return description;
}

export function outputKind(tool: string, args: Fields): OutputKind | undefined {
  if (SHELL_TOOL.test(tool)) return "shell";
  return tool === "view" || (tool === "str_replace_editor" && args.command === "view") ? "file" : undefined;
}

/** A patch is given as plain text. */
export function callArguments(value: unknown): Fields {
  return typeof value === "string" && !/^\s*\{/.test(value) ? { input: value } : parseArguments(value);
}

export function readTypedCommand(turn: Turn): undefined {
  const { data, state, session } = turn;
  const identity = identify(turn);
  const command = stringOf(parseArguments(data.arguments).command);
  if (command !== undefined) turn.events.push(promptEvent(turn, identity, { text: `!${command}`, human: true }));
  const id = parseRecordId(data.toolCallId) ?? "";
  addPending(state.pending, { id, ...identity, thread: session.thread, isTyped: true });
}

export function readResult(turn: Turn): undefined {
  const { data, state, events } = turn;
  const call = takeCall(turn);
  if (call === undefined) return;
  const { result, hasExited, runsIn } = parseCopilotResult(data, call.gives);
  if (call.isTyped) {
    if (result.output)
      events.push(...attachmentEvents(turn, call, { ...commandOutput(result.output), folders: state.folders }));
    return;
  }
  events.push(resultEvent(inThread(turn, call.thread), call, result));
  if (call.polls !== undefined) {
    if (hasExited) endCommand(turn, call.polls, result);
  } else if (runsIn !== undefined) {
    addPending(state.running, { id: runsIn, key: call.key, shared: call.shared, thread: call.thread });
  }
}

/** A hook's input is recorded whole, so it may hold a token that the result itself has masked. */
export function readHookStart(turn: Turn): undefined {
  const output = stringOf(fieldsOf(fieldsOf(turn.data.input).toolResult).textResultForLlm);
  const call = turn.state.pending.findLast(({ thread, isTyped }) => thread === turn.session.thread && !isTyped);
  if (!call || !output || findRecognisedSecrets(output).length === 0) return;
  turn.events.push({ ...resultEvent(turn, call, { outcome: "unknown", output }), beforeMasking: true });
}

/** Sub-agents run in parallel and may use the same short IDs. Early releases name the thread only in the result. */
function takeCall({ data, state: { pending }, session }: Turn): OpenCall | undefined {
  const id = parseRecordId(data.toolCallId) ?? "";
  const index = pending.findLastIndex((call) => call.id === id && call.thread === session.thread);
  return index < 0 ? takePending(pending, id) : pending.splice(index, 1)[0];
}

/** A command that nobody polls is seen to end only in the runtime's notice to the model. */
export function readNotification(turn: Turn): undefined {
  turn.state.isNotified = true;
  const { type, shellId, exitCode } = fieldsOf(turn.data.kind);
  if (type === "shell_completed" && typeof exitCode === "number") {
    endCommand(turn, parseRecordId(shellId), resultFromExitCode(exitCode, ""));
  }
}

function endCommand(turn: Turn, shell: string | undefined, result: CallResult): void {
  const command = takePending(turn.state.running, shell);
  if (command !== undefined) turn.events.push(exitEvent(inThread(turn, command.thread), command, result));
}

function inThread({ session, time, locator }: Turn, thread: string): EventOrigin {
  return { session: session.thread === thread ? session : { ...session, thread }, time, locator };
}
