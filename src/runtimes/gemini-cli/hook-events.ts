/** What the hooks of Gemini CLI and Qwen Code have in common. */
import { type Fields, fieldsOf } from "../../base/mod.ts";
import { readOrigin } from "../claude-code/hook-layout.ts";
import { promptOrigin, requireText } from "../shared/hooks/events.ts";
import type { HookCall, HookEvent, HookInvocation, ParseContext } from "../shared/hooks/protocol.ts";
import { contentText } from "../shared/records/json.ts";
import { SHELL_TOOL, toCallEvent } from "./calls.ts";
import type { RecordedEnd } from "./outcome.ts";
import { type Author, userMessageEvents } from "./user-message.ts";

/** The files that it names with `@` are already in the prompt. */
export function toHookPrompt(payload: Fields, author: Author, context: ParseContext): HookEvent {
  const origin = readOrigin(payload);
  const content = requireText(payload, "prompt");
  const events = userMessageEvents(promptOrigin(origin, context), { key: "", content, author });
  return { kind: "prompt", ...origin, events };
}

export function toHookCall(call: HookInvocation, context: ParseContext): Omit<HookCall, "canAsk"> {
  // With no folders, the event's working folder is the one that the call names for itself.
  const origin = { ...promptOrigin(call, context), folders: {} };
  const { text, actions, cwd: workdir } = toCallEvent(origin, { key: "" }, { tool: call.tool, args: call.params });
  return { kind: "call", ...call, description: { text, actions, workdir } };
}

export function toRecordedEnd(tool: string, { tool_response: response, error }: Fields): RecordedEnd {
  const { llmContent = response, error: toolError } = fieldsOf(response);
  const output = contentText([llmContent].flat());
  const failure = error ?? toolError;
  // An error's own message may be only a summary of what the model is shown.
  const body = failure ? { error: output || failure } : { output };
  return { response: body, isShell: tool === SHELL_TOOL };
}
