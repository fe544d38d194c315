import type { Fields } from "../../base/mod.ts";
import { readOrigin, refuseAsClaudeCode } from "../claude-code/hook-layout.ts";
import { toHookCall, toHookPrompt, toRecordedEnd } from "../gemini-cli/hook-events.ts";
import { normaliseToolName } from "../gemini-cli/mcp-names.ts";
import type { Author } from "../gemini-cli/user-message.ts";
import { ignoreKnown, requireArguments, requireTool } from "../shared/hooks/events.ts";
import type { HookEvent, HookInput, HookInvocation, HookProtocol, ParseContext } from "../shared/hooks/protocol.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { parseQwenResult, unwrapCall } from "./calls.ts";

const IGNORED = `SessionStart SessionEnd SessionDelete Stop StopFailure SubagentStart SubagentStop Notification
  PreCompact PostCompact PermissionRequest PermissionDenied PostToolBatch UserPromptExpansion MessageDisplay
  TodoCreated TodoCompleted InstructionsLoaded`;

export const protocol: HookProtocol = { parse, refuse: refuseAsClaudeCode };

function parse({ payload }: HookInput, context: ParseContext): HookEvent {
  switch (payload.hook_event_name) {
    case "UserPromptSubmit":
      return toHookPrompt(payload, findAuthor(payload), context);
    case "PreToolUse":
      return { ...toHookCall(readCall(payload), context), canAsk: true };
    case "PostToolUse":
    case "PostToolUseFailure": {
      const call = readCall(payload);
      const end = { ...toRecordedEnd(call.tool, payload), status: payload.is_interrupt ? "cancelled" : undefined };
      return { kind: "result", ...call, parsed: parseQwenResult(end, payload.error_type) };
    }
    default:
      return ignoreKnown(payload.hook_event_name, IGNORED);
  }
}

/** The event comes before every turn of the model. Releases that number prompts also mark those that a person sent. */
function findAuthor(payload: Fields): Author {
  if (payload.agent_id) return "parent";
  return "prompt_id" in payload && !("submitted_prompt" in payload) ? "runtime" : "user";
}

function readCall(payload: Fields): HookInvocation {
  const outer = requireTool(payload, "tool_name");
  const { name = outer, args } = unwrapCall(outer, requireArguments(payload, "tool_input"));
  // `tool_use_id` is made up for the hook, and is not in the transcript.
  const callId = parseRecordId(payload.tool_call_id);
  return { ...readOrigin(payload), callId, tool: normaliseToolName(name), params: args };
}
