/** OpenCode's OTLP export. Its calls are only in traces, and its logs say where a session works and who started it. */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { addCall, argumentsOf } from "../shared/otlp/events.ts";
import { stateWorkingFolder } from "../shared/otlp/folders.ts";
import type { OtlpFormat, OtlpItem } from "../shared/otlp/format.ts";
import type { OtlpRecord } from "../shared/otlp/record.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import type { ParseProblem } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { parseOpenCodeResult } from "./outcome.ts";
import { canonicalToolName } from "./tools.ts";

export const OPENCODE_OTLP: OtlpFormat = {
  matches: ({ resource }) => resource["service.name"] === "opencode" || "opencode.client" in resource,
  sessionId(record) {
    const { attributes } = record;
    const logged = loggedFields(record, "created")?.id ?? loggedFields(record, "stream")?.["session.id"];
    return logged ?? attributes["session.id"] ?? attributes["ai.telemetry.metadata.sessionId"];
  },
  read(item) {
    const { record, state } = item;
    if (record.signal === "traces") return record.name === "ai.toolCall" ? readCall(item) : undefined;
    const [created, stream] = [loggedFields(record, "created"), loggedFields(record, "stream")];
    stateWorkingFolder(item, created?.directory);
    if (created) state.parent = parseRecordId(created.parentID);
    // A small model writes the session's title.
    if (stream && stream.small !== "true")
      updateDetails(state.details, { model: stream.modelID, provider: stream.providerID });
    return undefined;
  },
};

/** A log's body is its message, followed by its fields as a JavaScript literal. */
function loggedFields({ body }: OtlpRecord, message: string): Fields | undefined {
  const [logged, fields] = listOf(body);
  return logged === message ? argumentsOf(fields) : undefined;
}

function readCall(item: OtlpItem): ParseProblem | undefined {
  const { attributes, resource, error } = item.record;
  updateDetails(item.state.details, { version: resource["service.version"] });
  const name = stringOf(attributes["ai.toolCall.name"]);
  const tool = name && canonicalToolName(name);
  const returned = fieldsOf(argumentsOf(attributes["ai.toolCall.result"]));
  const ending = error === undefined ? { ...returned, status: "completed" } : { status: "error", error };
  return addCall(item, {
    tool,
    args: argumentsOf(attributes["ai.toolCall.args"] ?? attributes["ai.toolCall.input"]),
    id: attributes["ai.toolCall.id"],
    result: parseOpenCodeResult(tool ?? "", ending),
  });
}
