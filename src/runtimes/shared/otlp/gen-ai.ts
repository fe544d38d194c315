/** Spans that follow OpenTelemetry's convention for a tool call of generative AI: `execute_tool`. */
import { type CallResult, summariseError } from "../records/events.ts";
import { stringOf } from "../records/json.ts";
import { addCall, argumentsOf, type ExportedCall } from "./events.ts";
import type { OtlpFormat } from "./format.ts";
import type { OtlpRecord } from "./record.ts";

/** The runtime of the sessions of a service that we do not know. */
export const UNKNOWN_SERVICE = "otlp";

export function isToolSpan({ signal, name, attributes }: OtlpRecord): boolean {
  const operation = attributes["gen_ai.operation.name"] ?? name.split(" ", 1)[0];
  return signal === "traces" && operation === "execute_tool";
}

export function readToolSpan(record: OtlpRecord): ExportedCall & { result: CallResult } {
  const { attributes, name } = record;
  const returned = attributes["gen_ai.tool.call.result"];
  return {
    tool: stringOf(attributes["gen_ai.tool.name"]) ?? stringOf(name.split(" ", 2)[1]),
    args: argumentsOf(attributes["gen_ai.tool.call.arguments"]),
    id: attributes["gen_ai.tool.call.id"],
    result: resultOfSpan(record, typeof returned === "string" ? returned : (JSON.stringify(returned) ?? "")),
  };
}

/** How a span's call ended, going by its status alone. */
export function resultOfSpan({ error, attributes }: OtlpRecord, output: string): CallResult {
  const failure = stringOf(error) ?? stringOf(attributes["error.type"]) ?? error;
  if (failure === undefined) return { outcome: "succeeded", output };
  return { outcome: "failed", reason: summariseError(failure), output: output || failure };
}

/** For a service that no runtime claims. Its tools are described by their names and arguments. */
export const GEN_AI_SPANS: OtlpFormat = {
  matches: isToolSpan,
  sessionId: ({ attributes }) => attributes["gen_ai.conversation.id"] ?? attributes["session.id"],
  read: (item) => addCall(item, readToolSpan(item.record)),
};
