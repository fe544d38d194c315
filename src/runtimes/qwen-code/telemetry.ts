/**
 * A transcript's `ui_telemetry` records repeat its calls. For two kinds of call they are the only record: those that
 * a script makes in code mode, and those of a sub-agent that has no transcript of its own, as in earlier releases.
 */

import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Fields, fieldsOf } from "../../base/mod.ts";
import { resultEvent } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import { addPending } from "../shared/records/pending.ts";
import { mcpToolName } from "../shared/tools/mcp-name.ts";
import { compareVersions } from "../shared/versions.ts";
import { addCall, parseQwenResult, type Turn } from "./calls.ts";

/** The session, the sub-agent and its round. A prompt of the session's own has nothing between its `#` signs. */
const SUBAGENT_PROMPT = /^[^#]+#([^#]+)#\d+$/;
/** The earliest release that was seen to write a transcript for every sub-agent. */
const HAS_SUBAGENT_TRANSCRIPTS = "0.21";

export function readTelemetry(turn: Turn, path: string): void {
  const event = fieldsOf(fieldsOf(turn.record.systemPayload).uiEvent);
  if (event["event.name"] !== "qwen-code.tool_call") return;
  const functionCall = { id: event.call_id, name: qualifiedName(event), args: event.function_args };
  const agent = parseRecordId(SUBAGENT_PROMPT.exec(stringOf(event.prompt_id) ?? "")?.[1]);
  const script = parseRecordId(event.parent_call_id);
  if (script === undefined && (agent === undefined || hasOwnTranscript(turn, agent, path))) return;
  const origin = agent === undefined ? turn : { ...turn, session: { ...turn.session, thread: agent } };
  const call = addCall(origin, functionCall, 0);
  if (call === undefined) return;
  const end = { response: { error: event.error, output: "" }, status: event.status, isShell: call.isShell };
  const result = parseQwenResult(end, event.error_type);
  // A sub-agent's script ends in another file, and a call that failed has its output here.
  const awaitsOutput = script !== undefined && agent === undefined && result.outcome === "succeeded";
  if (awaitsOutput) addPending(turn.pending, { ...call, script });
  else turn.events.push(resultEvent(origin, call, result));
}

function qualifiedName({ function_name: name, mcp_server_name: server }: Fields): unknown {
  const isBare = typeof name === "string" && !name.includes("__");
  return isBare && typeof server === "string" && server !== "" ? mcpToolName(server, name) : name;
}

/** The file's name has the sub-agent's type, but not always the same suffix. For a copy elsewhere, the release decides. */
function hasOwnTranscript({ session, record }: Turn, agent: string, path: string): boolean {
  const isExpected = compareVersions(stringOf(record.version) ?? "", HAS_SUBAGENT_TRANSCRIPTS) >= 0;
  if (basename(dirname(path)) !== "chats") return isExpected;
  const prefix = isExpected ? `agent-${agent.replace(/-[^-]*$/, "-")}` : `agent-${agent}.`;
  try {
    const names = readdirSync(join(path, "../../subagents", basename(session.id ?? "")));
    return names.some((name) => name.startsWith(prefix));
  } catch {
    return false;
  }
}
