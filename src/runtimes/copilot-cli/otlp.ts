/** Copilot CLI's OTLP traces. It exports no logs, and earlier releases name the session only on the model's spans. */
import { fieldsOf, listOf, parseJson } from "../../base/mod.ts";
import { addCall, addPrompt } from "../shared/otlp/events.ts";
import { stateWorkingFolder } from "../shared/otlp/folders.ts";
import type { OtlpFormat, OtlpItem } from "../shared/otlp/format.ts";
import { isToolSpan, readToolSpan } from "../shared/otlp/gen-ai.ts";
import { numberOf } from "../shared/otlp/record.ts";
import { stringOf } from "../shared/records/json.ts";
import type { ParseProblem } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { callArguments, describeCall, outputKind } from "./calls.ts";
import { parseCopilotResult } from "./outcome.ts";
import { normaliseToolName } from "./tools.ts";

const PARAMETER = "github.copilot.tool.parameters.";
/** In the system's instructions, which are quoted as JSON. */
const STATED_FOLDER = /\* Current working directory: ((?:[^\\"]|\\\\){1,1000})\\n/;
const ADDED_BEFORE = /^<current_datetime>[^<]{0,100}<\/current_datetime>\s*/;
const ADDED_AFTER = /\n<(?:system_)?reminder>/;

export const COPILOT_CLI_OTLP: OtlpFormat = {
  matches: ({ scope, resource }) => scope === "github.copilot" || resource["service.name"] === "github-copilot",
  sessionId: ({ attributes }) => attributes["gen_ai.conversation.id"],
  read(item) {
    const { record, state } = item;
    const isChat = record.attributes["gen_ai.operation.name"] === "chat";
    if (!isChat && !isToolSpan(record)) return undefined;
    updateDetails(state.details, { version: record.resource["service.version"] });
    return isChat ? readChat(item) : readCall(item);
  },
};

/** The first request to the model after the user has spoken ends with what they said. */
function readChat(item: OtlpItem): undefined {
  const { attributes } = item.record;
  if (attributes["github.copilot.initiator"] !== "user") return;
  updateDetails(item.state.details, { model: attributes["gen_ai.request.model"] });
  const messages = stringOf(attributes["gen_ai.input.messages"]) ?? "";
  const instructions = stringOf(attributes["gen_ai.system_instructions"]) ?? "";
  stateWorkingFolder(item, STATED_FOLDER.exec(instructions)?.[1]?.replaceAll("\\\\", "\\"));
  const last = listOf(parseJson(messages)).findLast((message) => fieldsOf(message).role === "user");
  const texts = listOf(fieldsOf(last).parts).flatMap((part) => stringOf(fieldsOf(part).content) ?? []);
  addPrompt(item, texts.join("\n").replace(ADDED_BEFORE, "").split(ADDED_AFTER, 1)[0]?.trim());
}

function readCall(item: OtlpItem): ParseProblem | undefined {
  const { attributes, error } = item.record;
  const call = readToolSpan(item.record);
  const mcp = {
    mcpServerName: attributes[`${PARAMETER}mcp_server_name`],
    mcpToolName: attributes[`${PARAMETER}mcp_tool_name`],
  };
  const tool = call.tool && normaliseToolName(call.tool, mcp);
  const args = call.args && callArguments(attributes["gen_ai.tool.call.arguments"]);
  const ending = {
    success: call.result.outcome === "succeeded",
    result: call.result.output,
    error: { message: error, code: attributes["error.type"] },
    shellExecution: { exitCode: numberOf(attributes["process.exit.code"]) },
  };
  return addCall(item, {
    ...call,
    tool,
    args,
    description: tool && args ? describeCall(item.context, tool, args) : undefined,
    result: parseCopilotResult(ending, outputKind(tool ?? "", args ?? {})).result,
  });
}
