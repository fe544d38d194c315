import { type Fields, fieldsOf } from "../../base/mod.ts";
import {
  collectText,
  ignoreKnown,
  listMentions,
  promptOrigin,
  requireArguments,
  requireText,
  requireTool,
} from "../shared/hooks/events.ts";
import type { HookEvent, HookInput, HookProtocol, ParseContext } from "../shared/hooks/protocol.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { type CallResult, interrupted } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { readOrigin, refuseAsClaudeCode } from "./hook-layout.ts";
import { parseClaudeCodeResult } from "./outcome.ts";
import { readPrompt } from "./prompts.ts";

const IGNORED = `SessionStart SessionEnd Setup Stop StopFailure SubagentStart SubagentStop Notification PreCompact
  PostCompact PermissionRequest PermissionDenied PostToolBatch UserPromptExpansion MessageDisplay TeammateIdle
  TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange WorktreeCreate WorktreeRemove
  InstructionsLoaded CwdChanged FileChanged DirectoryAdded PreModelSwitch PostModelSwitch`;

export const protocol: HookProtocol = { parse, refuse: refuseAsClaudeCode };

function parse({ payload }: HookInput, context: ParseContext): HookEvent {
  const { hook_event_name: name = "tool_response" in payload ? "PostToolUse" : "PreToolUse" } = payload;
  const origin = readOrigin(payload);
  const ids = { ...origin, callId: parseRecordId(payload.tool_use_id) };
  switch (name) {
    case "UserPromptSubmit": {
      const message = promptOrigin(origin, context);
      readPrompt({ ...message, record: payload, state: message }, requireText(payload, "prompt"), false);
      return { kind: "prompt", ...origin, events: message.events, files: listMentions(message.events) };
    }
    case "PreToolUse":
    case "PreSkillShellCommand": {
      const call = { ...ids, tool: requireTool(payload, "tool_name"), params: requireArguments(payload, "tool_input") };
      if (name === "PreToolUse") return { kind: "call", ...call, canAsk: true };
      // A skill's inline command runs while the skill is loaded, and no later event has its output.
      return { kind: "call", ...call, canAsk: false, outputUnrecorded: true };
    }
    case "PostToolUse":
    case "PostToolUseFailure": {
      const call = { ...ids, tool: stringOf(payload.tool_name) ?? "", params: parseArguments(payload.tool_input) };
      return { kind: "result", ...call, parsed: name === "PostToolUse" ? readSuccess(payload) : readFailure(payload) };
    }
    default:
      return ignoreKnown(name, IGNORED);
  }
}

function readSuccess({ tool_response: response }: Fields): CallResult {
  return parseClaudeCodeResult({ content: shownText(response) }, { toolUseResult: response });
}

function readFailure({ error, is_interrupt: isInterrupt }: Fields): CallResult {
  const content = collectText(error);
  return isInterrupt === true ? interrupted(content) : parseClaudeCodeResult({ content, is_error: true }, {});
}

/** The hook gets each tool's own record of its result, which holds more than the model is shown. */
function shownText(response: unknown): string {
  const fields = fieldsOf(response);
  // The record of an edit has the whole file.
  if ("structuredPatch" in fields) return "";
  const blocks = Array.isArray(response) ? response : fields.content;
  const page = typeof fields.url === "string" ? stringOf(fields.result) : undefined;
  return stringOf(fieldsOf(fields.file).content) ?? page ?? stringOf(contentText(blocks)) ?? collectText(response);
}
