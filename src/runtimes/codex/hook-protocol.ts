import { type Fields, fieldsOf } from "../../base/mod.ts";
import { readOrigin, refuseAsClaudeCode } from "../claude-code/hook-layout.ts";
import { ignoreKnown, promptOrigin, requireArguments, requireText, requireTool } from "../shared/hooks/events.ts";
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
import { parseCodexResult } from "./outcome.ts";
import { readPrompt } from "./prompts.ts";
import { newCallState } from "./state.ts";

const IGNORED = `SessionStart SessionEnd Stop Interrupt SubagentStart SubagentStop PreCompact PostCompact
  PermissionRequest`;
/** Hooks call it `Bash`. */
const SHELL_TOOL = "exec_command";

export const protocol: HookProtocol = { parse, refuse: refuseAsClaudeCode };

function parse({ payload }: HookInput, context: ParseContext): HookEvent {
  switch (payload.hook_event_name) {
    case "UserPromptSubmit": {
      const origin = readSession(payload);
      const item = promptOrigin(origin, context);
      readPrompt({ ...item, state: { ...newCallState(""), folders: item.folders } }, requireText(payload, "prompt"));
      return { kind: "prompt", ...origin, events: item.events };
    }
    case "PreToolUse":
      // Codex takes `ask` for a failed hook, and runs the call.
      return { kind: "call", ...readCall(payload), canAsk: false };
    case "PostToolUse": {
      const call = readCall(payload);
      return { kind: "result", ...call, parsed: readResult(call.tool, payload.tool_response) };
    }
    default:
      return ignoreKnown(payload.hook_event_name, IGNORED);
  }
}

/** A sub-agent has a rollout of its own, which is named after its ID. */
function readSession(payload: Fields): HookOrigin {
  const { session, thread, cwd } = readOrigin(payload);
  return thread === undefined || thread === session ? { session, cwd } : { session: thread, parent: session, cwd };
}

function readCall(payload: Fields): HookInvocation {
  const name = requireTool(payload, "tool_name");
  const args = requireArguments(payload, "tool_input");
  return {
    ...readSession(payload),
    callId: parseRecordId(payload.tool_use_id),
    tool: name === "Bash" ? SHELL_TOOL : name,
    params: name === "apply_patch" && "command" in args ? { input: args.command } : args,
  };
}

/** A command's output comes bare, with no header and no exit code, so none of its lines are Codex's own. */
function readResult(tool: string, response: unknown): CallResult {
  if (tool === SHELL_TOOL && typeof response === "string") return { outcome: "succeeded", output: response };
  const result = parseCodexResult(response);
  return fieldsOf(response).isError === true ? { ...result, outcome: "failed" } : result;
}
