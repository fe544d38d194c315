/** Claude Code's OTLP logs. They hold no tool output, and earlier releases export only a shell command's arguments. */

import type { Fields } from "../../base/mod.ts";
import { addCall, addPrompt, argumentsOf, ignoreUnlessCall } from "../shared/otlp/events.ts";
import type { OtlpFormat, OtlpItem } from "../shared/otlp/format.ts";
import { booleanOf } from "../shared/otlp/record.ts";
import { type CallResult, summariseError } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { firstString, stringOf } from "../shared/records/json.ts";
import type { ParseProblem } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { mcpToolName } from "../shared/tools/mcp-name.ts";

const PREFIX = "claude_code.";
const SERVICE = /^claude-code/;

export const CLAUDE_CODE_OTLP: OtlpFormat = {
  matches: ({ scope, resource, name, body }) =>
    scope.startsWith("com.anthropic.claude_code") ||
    SERVICE.test(stringOf(resource["service.name"]) ?? "") ||
    [name, body].some((text) => stringOf(text)?.startsWith(PREFIX)),
  sessionId: ({ attributes }) => attributes["session.id"],
  read(item) {
    const { signal, name, body, attributes, resource } = item.record;
    if (signal !== "logs") return undefined;
    const version = attributes["app.version"] ?? resource["service.version"];
    // `firstParty` names no one: it is also what a session behind a proxy says.
    const provider = attributes["anthropic.provider"] === "firstParty" ? undefined : attributes["anthropic.provider"];
    updateDetails(item.state.details, { version, provider, permissionMode: attributes.permission_mode });
    switch ((name || (stringOf(body) ?? "")).replace(PREFIX, "")) {
      case "user_prompt":
        return addPrompt(item, attributes.prompt, { hasMentions: true });
      case "tool_decision":
        return readDecision(item);
      case "tool_result":
        return readCall(item, resultOf(attributes));
      case "api_request":
        if (attributes.agent_id === undefined) updateDetails(item.state.details, { model: attributes.model });
        return undefined;
      default:
        return ignoreUnlessCall(item);
    }
  },
};

/** A refused call has no other record. An accepted command is read now too, since it may never end. */
function readDecision(item: OtlpItem): ParseProblem | undefined {
  const { attributes } = item.record;
  if (attributes.decision === "reject") return readCall(item, refusal(attributes));
  const isWhole = attributes.tool_use_id !== undefined && commandOf(attributes) !== undefined;
  return isWhole ? readCall(item, undefined) : undefined;
}

function readCall(item: OtlpItem, result: CallResult | undefined): ParseProblem | undefined {
  const { attributes } = item.record;
  const parameters = argumentsOf(attributes.tool_parameters) ?? {};
  const [server, name] = [stringOf(parameters.mcp_server_name), stringOf(parameters.mcp_tool_name)];
  const input = argumentsOf(attributes.tool_input);
  // `tool_input` has its long values cut short, and `tool_parameters` has the whole command.
  const command = commandOf(attributes);
  const id = parseRecordId(attributes.tool_use_id);
  return addCall(item, {
    tool: server && name ? mcpToolName(server, name) : stringOf(attributes.tool_name),
    args: command === undefined ? input : { ...parameters, ...input, command },
    id,
    key: id && `${parseRecordId(attributes["prompt.id"]) ?? ""}:${id}:${shortHash(command ?? "")}`,
    thread: attributes.agent_id,
    result,
  });
}

function commandOf(attributes: Fields): string | undefined {
  return stringOf(argumentsOf(attributes.tool_parameters)?.full_command);
}

function resultOf(attributes: Fields): CallResult {
  if (firstString(attributes, ["decision_type", "decision"]) === "reject") return refusal(attributes);
  if (booleanOf(attributes.success) !== false) return { outcome: "succeeded", output: "" };
  const error = stringOf(attributes.error) ?? "";
  return { outcome: "failed", reason: summariseError(error), output: error };
}

function refusal(attributes: Fields): CallResult {
  const source = firstString(attributes, ["source", "decision_source"]) ?? "";
  const by = source.startsWith("user") ? "the user" : source === "hook" ? "a hook" : "the permission settings";
  return { outcome: "denied", reason: `refused by ${by}`, output: "" };
}
