/** A bubble is one step of a conversation in the editor: a prompt, some of an answer, or a call with its result. */

import { type Fields, fieldsOf, isFields, listOf, parseJson } from "../../base/mod.ts";
import type { Attachment } from "../shared/records/attachments.ts";
import {
  type CallResult,
  interrupted,
  refusedByUser,
  resultFromExitCode,
  summariseError,
} from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { firstString, stringOf, stringsOf } from "../shared/records/json.ts";
import { parseGuardRefusal } from "../shared/secops-files/guard-refusal.ts";
import type { Prompt } from "./prompts.ts";
import { canonicalCall, type Invocation } from "./tools.ts";

const USER_BUBBLE = 1;

export interface BubbleCall extends Invocation {
  callId?: string;
  /** Undefined while it has not ended. */
  result?: CallResult;
}

export function parseBubblePrompt(bubble: Fields): Prompt | undefined {
  const text = stringOf(bubble.text);
  if (bubble.type !== USER_BUBBLE || text === undefined) return undefined;
  const chunks = listOf(bubble.attachedCodeChunks).map((item): Attachment => {
    const { relativeWorkspacePath, lines } = fieldsOf(item);
    return { path: stringOf(relativeWorkspacePath), content: stringsOf(lines).join("\n") };
  });
  const { selections, fileSelections, terminalSelections } = fieldsOf(bubble.context);
  const selected = [selections, fileSelections, terminalSelections].flatMap(listOf).map((item): Attachment => {
    const { uri, text: content } = fieldsOf(item);
    return { path: firstString(fieldsOf(uri), ["fsPath", "path"]), content: stringOf(content) };
  });
  return { text, attachments: [...chunks, ...selected].filter(({ path, content }) => path || content) };
}

export function parseBubbleCall(bubble: Fields): BubbleCall | undefined {
  const data = fieldsOf(bubble.toolFormerData);
  const name = stringOf(data.name);
  if (name === undefined) return undefined;
  // `rawArgs` is what the model wrote, and `params` what the editor made of it.
  const [raw, params] = [decode(data.rawArgs), decode(data.params)];
  const patch = typeof data.rawArgs === "string" && data.rawArgs.startsWith("***") && { input: data.rawArgs };
  const call = canonicalCall(name, { ...raw, ...params, ...patch });
  return { ...call, callId: parseRecordId(data.toolCallId), result: parseResult(data) };
}

function decode(value: unknown): Fields {
  return fieldsOf(typeof value === "string" ? parseJson(value) : value);
}

function parseResult(data: Fields): CallResult | undefined {
  const result = decode(data.result);
  const output = outputOf(data.result, result);
  if (data.status === "rejected" || data.userDecision === "rejected" || result.rejected === true) {
    return parseGuardRefusal(errorOf(data) ?? output) ?? refusedByUser(output);
  }
  if (data.status === "cancelled" || data.status === "aborted") return interrupted(output);
  if (data.status === "error" || data.status === "failed") {
    const error = errorOf(data);
    const outcome = parseGuardRefusal(error ?? output) ? "denied" : "failed";
    return { outcome, reason: summariseError(error ?? output), output };
  }
  if (data.status !== "completed" && data.status !== "success") return undefined;
  const code = result.exitCodeV2 ?? result.exitCode;
  return typeof code === "number" ? resultFromExitCode(code, output) : { outcome: "succeeded", output };
}

function errorOf({ error }: Fields): string | undefined {
  return firstString(decode(error), ["clientVisibleErrorMessage", "message"]) ?? stringOf(error);
}

/** A command's output or a file's content is unwrapped, so that its lines are not hidden by JSON's escapes. */
function outputOf(recorded: unknown, result: Fields): string {
  const whole = isFields(recorded) ? JSON.stringify(recorded) : (stringOf(recorded) ?? "");
  return firstString(result, ["output", "contents", "content", "result", "markdown"]) ?? whole;
}
