/** Codex's OTLP logs. In code mode, each call that a script makes has a record of its own, before the script's. */

import type { Fields } from "../../base/mod.ts";
import { addCall, addPrompt, argumentsOf, ignoreUnlessCall, startOfCall } from "../shared/otlp/events.ts";
import type { OtlpFormat, OtlpItem } from "../shared/otlp/format.ts";
import { booleanOf } from "../shared/otlp/record.ts";
import { type CallResult, summariseError } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { stringOf, stringsOf } from "../shared/records/json.ts";
import type { ParseProblem } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { isMcpToolName, mcpToolName } from "../shared/tools/mcp-name.ts";
import { nameInNamespace } from "./calls.ts";
import { parseCodexResult } from "./outcome.ts";
import { findLiteralCalls } from "./script.ts";

const MAX_RECENT = 64;
const SCRIPT_CALL_ID = /^exec-/;
const BLOCKED_SCRIPT = /^Script error:\s*([^\n]{0,40}blocked by PreToolUse hook[^\n]*)/m;

export const CODEX_OTLP: OtlpFormat = {
  matches: ({ name, resource }) =>
    name.startsWith("codex.") || /^codex[_-]/.test(stringOf(resource["service.name"]) ?? ""),
  sessionId: ({ attributes }) => attributes["conversation.id"],
  read(item) {
    const { signal, name, attributes } = item.record;
    if (signal !== "logs") return undefined;
    const { model, "app.version": version } = attributes;
    const permissionMode = stringsOf([attributes.approval_policy, attributes.sandbox_policy]).join(", ");
    updateDetails(item.state.details, { model, permissionMode, version });
    if (name === "codex.user_prompt") return addPrompt(item, attributes.prompt);
    return name === "codex.tool_result" ? readCall(item) : ignoreUnlessCall(item);
  },
};

function readCall(item: OtlpItem): ParseProblem | undefined {
  const { attributes } = item.record;
  const tool = toolName(attributes);
  const text = stringOf(attributes.arguments);
  const isJson = text === undefined || /^\s*\{\s*["}]/.test(text);
  if (tool === "exec" && !isJson) return readScript(item, text);
  const args = isJson ? argumentsOf(attributes.arguments) : { input: text };
  const id = parseRecordId(attributes.call_id);
  if (tool && args && SCRIPT_CALL_ID.test(id ?? "")) {
    const entry: [string, number] = [hashCall(item, tool, args), item.record.time];
    const others = item.state.recent?.filter(([hash, time]) => hash !== entry[0] || time !== entry[1]) ?? [];
    item.state.recent = [...others, entry].slice(-MAX_RECENT);
  }
  return addCall(item, { tool, args, id, result: resultOf(attributes) });
}

/** A script's text is the only record of a call that was blocked. It is counted itself only if it shows no call. */
function readScript(item: OtlpItem, text: string): ParseProblem | undefined {
  const { attributes, time } = item.record;
  const ran = (item.state.recent ?? []).filter(([, end]) => end >= startOfCall(item) && end <= time);
  const literal = findLiteralCalls(text);
  const output = stringOf(attributes.output) ?? "";
  const refusal = booleanOf(attributes.success) === false ? BLOCKED_SCRIPT.exec(output)?.[1] : undefined;
  const script = { tool: "exec", args: undefined, description: { text, actions: [] }, id: attributes.call_id };
  addCall(item, { ...script, counted: ran.length + literal.length === 0, result: resultOf(attributes) });
  if (refusal === undefined) return undefined;
  const blocked = literal.find(({ tool, args }) => !ran.some(([hash]) => hash === hashCall(item, tool, args)));
  return (
    blocked && addCall(item, { ...blocked, result: { outcome: "denied", reason: summariseError(refusal), output } })
  );
}

function hashCall({ context }: OtlpItem, tool: string, args: Fields): string {
  return shortHash(context.describeCall(tool, args).text);
}

function toolName(attributes: Fields): string | undefined {
  const [name, namespace] = [stringOf(attributes.tool_name), stringOf(attributes.tool_namespace)];
  if (name === undefined || isMcpToolName(name)) return name;
  const server = stringOf(attributes.mcp_server);
  return nameInNamespace(namespace, name) ?? (server ? mcpToolName(server, name.replace(`${server}__`, "")) : name);
}

function resultOf({ output, success }: Fields): CallResult {
  const result = parseCodexResult(output);
  const isFailure = result.outcome === "succeeded" && booleanOf(success) === false;
  return isFailure ? { outcome: "failed", reason: summariseError(result.output), output: result.output } : result;
}
