import { exportedSession, readEvent } from "../gemini-cli/otlp.ts";
import type { ExportedCall } from "../shared/otlp/events.ts";
import type { OtlpFormat } from "../shared/otlp/format.ts";
import { stringOf } from "../shared/records/json.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import { isScript, unwrapCall } from "./calls.ts";

export const QWEN_CODE_OTLP: OtlpFormat = {
  matches: ({ name, scope, resource }) =>
    name.startsWith("qwen-code.") || [scope, resource["service.name"]].includes("qwen-code"),
  sessionId: exportedSession,
  read(item) {
    // Earlier releases give Node's version, which starts with a letter.
    const version = stringOf(item.record.resource["service.version"]);
    if (/^\d/.test(version ?? "")) updateDetails(item.state.details, { version });
    return readEvent(item, adjustCall);
  },
};

function adjustCall(call: ExportedCall): ExportedCall {
  if (call.args === undefined) return call;
  const { name, args } = unwrapCall(call.tool, call.args);
  return { ...call, tool: name, args, counted: !isScript(name, args) };
}
