/** The OTLP logs of Gemini CLI, whose events Qwen Code has kept under its own prefix. They hold no tool output. */

import { type Fields, fieldsOf } from "../../base/mod.ts";
import { addCall, addPrompt, argumentsOf, type ExportedCall, ignoreUnlessCall } from "../shared/otlp/events.ts";
import { stateWorkingFolder } from "../shared/otlp/folders.ts";
import type { OtlpFormat, OtlpItem } from "../shared/otlp/format.ts";
import { booleanOf, numberOf, type OtlpRecord } from "../shared/otlp/record.ts";
import { type CallResult, resultFromExitCode, summariseError } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { firstString, stringOf } from "../shared/records/json.ts";
import type { ParseProblem } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { isMcpToolName, mcpToolName } from "../shared/tools/mcp-name.ts";
import { SHELL_TOOL } from "./calls.ts";
import { normaliseToolName } from "./mcp-names.ts";
import { parseResult } from "./outcome.ts";

/** The first message of every request to the model says where the session works. It is quoted as JSON. */
const STATED_FOLDER = /(?:working in the directory: |Workspace Directories:\*\*\\n {2}- )((?:[^\\"]|\\\\){1,1000})\\n/;
const MAX_SEARCHED = 64 * 1024;
const DENIAL_TYPES = new Set<unknown>(["policy_violation", "execution_denied"]);
/** A sub-agent that has a session of its own puts that session's ID and its round in the prompt's ID. */
const OWN_SESSION = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})#\d+$/;
/** One that has none puts its name between its parent's ID and its round. */
const OWN_THREAD = /^[^#]+#([^#]+)#\d+$/;

export const GEMINI_CLI_OTLP: OtlpFormat = {
  matches: ({ name, scope, resource }) =>
    name.startsWith("gemini_cli.") || [scope, resource["service.name"]].includes("gemini-cli"),
  sessionId: (record) => OWN_SESSION.exec(stringOf(record.attributes.prompt_id) ?? "")?.[1] ?? exportedSession(record),
  read(item) {
    const parent = parseRecordId(exportedSession(item.record));
    if (parent !== undefined && parent !== item.sessionId) item.state.parent = parent;
    return readEvent(item);
  },
};

export function exportedSession({ attributes, resource }: OtlpRecord): unknown {
  return attributes["session.id"] ?? resource["session.id"];
}

/** `adjust` lets a fork correct what is read of a call. */
export function readEvent(item: OtlpItem, adjust = (call: ExportedCall) => call): ParseProblem | undefined {
  const { signal, name, attributes } = item.record;
  if (signal !== "logs") return undefined;
  switch (name.slice(name.indexOf(".") + 1)) {
    case "config":
      updateDetails(item.state.details, { model: attributes.model, permissionMode: attributes.approval_mode });
      return undefined;
    case "plan.approval_mode_switch":
      updateDetails(item.state.details, { permissionMode: attributes.to_mode });
      return undefined;
    case "api_request":
      readRequest(item);
      return undefined;
    case "user_prompt":
      return addPrompt(item, attributes.prompt, { hasMentions: true });
    case "tool_call":
      return readCall(item, adjust);
    default:
      return ignoreUnlessCall(item);
  }
}

function readRequest(item: OtlpItem): void {
  if (item.state.folders.cwd !== undefined) return;
  const request = stringOf(item.record.attributes.request_text)?.slice(0, MAX_SEARCHED) ?? "";
  stateWorkingFolder(item, STATED_FOLDER.exec(request)?.[1]?.replaceAll("\\\\", "\\"));
}

function readCall(item: OtlpItem, adjust: (call: ExportedCall) => ExportedCall): ParseProblem | undefined {
  const { attributes } = item.record;
  const call: ExportedCall = {
    tool: toolName(attributes),
    args: argumentsOf(attributes.function_args),
    id: attributes.call_id,
    thread: OWN_THREAD.exec(stringOf(attributes.prompt_id) ?? "")?.[1],
    result: resultOf(attributes),
  };
  return addCall(item, adjust(call));
}

function toolName(attributes: Fields): string | undefined {
  const [name, server] = [stringOf(attributes.function_name), stringOf(attributes.mcp_server_name)];
  if (name === undefined || server === undefined || isMcpToolName(name)) return name && normaliseToolName(name);
  const prefix = [`mcp_${server}_`, `${server}__`].find((candidate) => name.startsWith(candidate)) ?? "";
  return mcpToolName(server, name.slice(prefix.length));
}

function resultOf(attributes: Fields): CallResult {
  const { decision, success, function_name: name, error_type: type } = attributes;
  const error = firstString(attributes, ["error", "error.message"]);
  const output = error ?? "";
  if (decision === "reject") return { outcome: "denied", reason: "refused by the user", output };
  if (DENIAL_TYPES.has(type)) return { outcome: "denied", reason: summariseError(output), output };
  if (booleanOf(success) !== false) {
    return resultFromExitCode(numberOf(fieldsOf(argumentsOf(attributes.metadata)).exitCode) ?? 0, "");
  }
  return parseResult({
    response: { error, output: "" },
    status: attributes.status ?? "error",
    isShell: name === SHELL_TOOL,
  });
}
