/** Copilot CLI has two styles of payload: its own, and one like Claude Code's for a hook with Claude Code's event name. */
import { type Fields, fieldsOf } from "../../base/mod.ts";
import { permissionFields } from "../claude-code/hook-layout.ts";
import {
  collectText,
  ignoreKnown,
  listMentions,
  promptOrigin,
  requireText,
  requireTool,
  unreadable,
} from "../shared/hooks/events.ts";
import type {
  HookEvent,
  HookInput,
  HookInvocation,
  HookOrigin,
  HookProtocol,
  ParseContext,
} from "../shared/hooks/protocol.ts";
import type { CallResult } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { callArguments, describeCall, outputKind } from "./calls.ts";
import { parseCopilotResult } from "./outcome.ts";
import { readPrompt } from "./prompts.ts";
import { initialState } from "./state.ts";
import { normaliseToolName } from "./tools.ts";

const IGNORED = `sessionStart sessionEnd agentStop stop subagentStart subagentStop permissionRequest notification
  errorOccurred preCompact userPromptTransformed`;
/** For a hook without `--event`: a field, and the event that it shows. The first that is present decides. */
const EVENT_BY_FIELD = Object.entries({
  toolResult: "postToolUse",
  errorContext: "errorOccurred",
  error: "postToolUseFailure",
  toolName: "preToolUse",
  transformedPrompt: "userPromptTransformed",
  prompt: "userPromptSubmitted",
  stopReason: "agentStop",
  agentName: "subagentStart",
  source: "sessionStart",
  reason: "sessionEnd",
  trigger: "preCompact",
});
const OWN_TOOL_NAMES = new Map(
  Object.entries({
    Bash: "bash",
    Read: "view",
    Write: "create",
    Edit: "edit",
    Grep: "grep",
    Glob: "glob",
    WebFetch: "web_fetch",
    WebSearch: "web_search",
    Agent: "task",
    Task: "task",
    AskUserQuestion: "ask_user",
    TodoWrite: "update_todo",
  }),
);
const OUTCOME_CODES = new Set<unknown>(["denied", "rejected"]);

export const protocol: HookProtocol = { parse, refuse: permissionFields };

function parse(input: HookInput, context: ParseContext): HookEvent {
  const payload = inOwnStyle(input.payload);
  const name = findEventName(payload, input.event);
  switch (name) {
    case "userPromptSubmit":
    case "userPromptSubmitted": {
      const origin = readOrigin(payload);
      const turn = promptOrigin(origin, context);
      const data = { content: requireText(payload, "prompt") };
      readPrompt({ ...turn, record: {}, data, state: { ...initialState(), folders: turn.folders } });
      return { kind: "prompt", ...origin, events: turn.events, files: origin.thread ? [] : listMentions(turn.events) };
    }
    case "preToolUse": {
      const call = readCall(payload);
      if (payload.toolArgs === undefined) throw unreadable("it has no toolArgs");
      return {
        kind: "call",
        ...call,
        description: describeCall(context.context, call.tool, call.params),
        canAsk: true,
      };
    }
    case "postToolUse":
    case "postToolUseFailure": {
      const call = readCall(payload);
      return { kind: "result", ...call, parsed: readResult(call, payload) };
    }
    default:
      return ignoreKnown(name, IGNORED);
  }
}

function camelCase(fields: Fields): Fields {
  const rename = (name: string): string => name.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [rename(name), value]));
}

function inOwnStyle(payload: Fields): Fields {
  if (!("hook_event_name" in payload)) return payload;
  const fields = camelCase(payload);
  return { ...fields, toolName: ownToolName(fields), toolArgs: fields.toolInput };
}

/** Several tools are called `Edit` in Claude Code's style, and only their arguments tell them apart. */
function ownToolName({ toolName, toolInput }: Fields): unknown {
  const args = callArguments(toolInput);
  if (toolName === "Edit" && ("input" in args || "patch" in args)) return "apply_patch";
  if (toolName === "Edit" && "command" in args) return "str_replace_editor";
  return OWN_TOOL_NAMES.get(String(toolName)) ?? toolName;
}

function findEventName(payload: Fields, given: string | undefined): string | undefined {
  const name = stringOf(payload.hookEventName) ?? stringOf(payload.hookName) ?? given;
  if (name === undefined) return EVENT_BY_FIELD.find(([field]) => field in payload)?.[1];
  return name.charAt(0).toLowerCase() + name.slice(1);
}

/** A sub-agent's `sessionId` is its own ID, while its records are in its parent's session. */
function readOrigin({ sessionId, agentId, parentAgentId, cwd }: Fields): HookOrigin {
  const parent = parseRecordId(parentAgentId);
  const thread = parent && parseRecordId(agentId ?? sessionId);
  return { session: parent ?? parseRecordId(sessionId) ?? "", thread, cwd: stringOf(cwd) };
}

function readCall(payload: Fields): HookInvocation {
  const tool = normaliseToolName(requireTool(payload, "toolName"), payload);
  return { ...readOrigin(payload), tool, params: callArguments(payload.toolArgs) };
}

function readResult({ tool, params }: HookInvocation, { toolResult, error }: Fields): CallResult {
  const { resultType = error ? "failure" : "success", textResultForLlm } = camelCase(fieldsOf(toolResult));
  const data = {
    success: resultType === "success",
    result: textResultForLlm,
    error: { message: collectText(error), code: OUTCOME_CODES.has(resultType) ? resultType : undefined },
  };
  return parseCopilotResult(data, outputKind(tool, params)).result;
}
