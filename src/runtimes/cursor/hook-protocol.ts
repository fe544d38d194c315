import { type Fields, fieldsOf, listOf, parseJson } from "../../base/mod.ts";
import {
  collectText,
  ignoreKnown,
  promptOrigin,
  requireArguments,
  requireText,
  requireTool,
} from "../shared/hooks/events.ts";
import type {
  HookEvent,
  HookInput,
  HookInvocation,
  HookOrigin,
  HookProtocol,
  ParseContext,
  Refusal,
} from "../shared/hooks/protocol.ts";
import { type CallResult, interrupted, resultFromExitCode, summariseError } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { firstString, stringOf, stringsOf } from "../shared/records/json.ts";
import { promptEvents } from "./prompts.ts";
import { canonicalCall, type Invocation } from "./tools.ts";

const IGNORED = `sessionStart sessionEnd stop subagentStart subagentStop preCompact afterAgentResponse afterAgentThought
  afterFileEdit beforeTabFileRead afterTabFileEdit workspaceOpen`;

export const protocol: HookProtocol = {
  parse,
  refuse,
  // With `failClosed`, Cursor takes silence for a failure. `permission: "allow"` would speak for the user.
  proceed: ({ payload }) => (eventName(payload) === "beforeSubmitPrompt" ? { continue: true } : {}),
};

/** A hook from Claude Code's settings may be given that runtime's name for the event. */
function eventName({ hook_event_name: name }: Fields): string | undefined {
  if (name === "UserPromptSubmit") return "beforeSubmitPrompt";
  return stringOf(name)?.replace(/^[A-Z]/, (letter) => letter.toLowerCase());
}

function parse({ payload }: HookInput, context: ParseContext): HookEvent {
  const name = eventName(payload);
  switch (name) {
    case "beforeSubmitPrompt": {
      const origin = readOrigin(payload);
      const prompt = { text: requireText(payload, "prompt"), attachments: [] };
      const attached = listOf(payload.attachments).map(fieldsOf);
      const files = attached.flatMap((item) => firstString(item, ["file_path", "filePath"]) ?? []);
      return { kind: "prompt", ...origin, events: promptEvents(promptOrigin(origin, context), "", prompt), files };
    }
    case "preToolUse":
    case "beforeShellExecution":
    case "beforeMCPExecution":
    case "beforeReadFile":
      // Cursor accepts `ask`, but does not always enforce it.
      return { kind: "call", ...readCall(name, payload), canAsk: false };
    case "postToolUse":
    case "afterShellExecution":
    case "afterMCPExecution":
      return { kind: "result", ...readCall(name, payload), parsed: readSuccess(payload) };
    case "postToolUseFailure":
      return { kind: "result", ...readCall(name, payload), parsed: readFailure(payload) };
    default:
      return ignoreKnown(name, IGNORED);
  }
}

function refuse({ reason }: Refusal, { payload }: HookInput): object {
  if (eventName(payload) === "beforeSubmitPrompt") return { continue: false, user_message: reason };
  return { permission: "deny", user_message: reason, agent_message: reason };
}

function readOrigin(payload: Fields): HookOrigin {
  return {
    session: parseRecordId(payload.conversation_id ?? payload.session_id) ?? "",
    cwd: stringOf(payload.cwd) ?? stringsOf(payload.workspace_roots)[0],
  };
}

function readCall(event: string, payload: Fields): HookInvocation {
  const { tool, args } = readInvocation(event, payload);
  return { ...readOrigin(payload), callId: parseRecordId(payload.tool_use_id), tool, params: args };
}

function readInvocation(event: string, payload: Fields): Invocation {
  if (event.endsWith("ShellExecution")) return { tool: "Shell", args: { command: requireText(payload, "command") } };
  if (event === "beforeReadFile") return { tool: "Read", args: { path: requireText(payload, "file_path") } };
  const prefix = event.endsWith("MCPExecution") ? "MCP:" : "";
  return canonicalCall(prefix + requireTool(payload, "tool_name"), requireArguments(payload, "tool_input"));
}

/** A tool's result is JSON in a string. */
function readSuccess(payload: Fields): CallResult {
  const given = payload.tool_output ?? payload.result_json ?? payload.tool_response;
  const result = typeof given === "string" && /^\s*[[{"]/.test(given) ? (parseJson(given) ?? given) : given;
  const { exitCode } = fieldsOf(result);
  return resultFromExitCode(typeof exitCode === "number" ? exitCode : 0, collectText(result ?? payload.output));
}

function readFailure(payload: Fields): CallResult {
  const output = collectText(payload.error_message ?? payload.error);
  if (payload.is_interrupt === true) return interrupted(output);
  const outcome = payload.failure_type === "permission_denied" ? "denied" : "failed";
  return { outcome, reason: summariseError(output), output };
}
