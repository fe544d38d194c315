/** A file in `agent-transcripts`. As a rule it has no results, IDs, times or folders, but any that it has are used. */
import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import type { AgentEvent, SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { transcriptName } from "../shared/discovery/paths.ts";
import { parseArguments } from "../shared/records/arguments.ts";
import { callEvent, type EventOrigin, resultEvent, summariseError } from "../shared/records/events.ts";
import { parseRecordId } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { type ParseProblem, type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { addPending, type PendingCall, takePending } from "../shared/records/pending.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { unknownRecord } from "../shared/records/unknown.ts";
import type { Batch } from "../source.ts";
import { callFingerprint, newOccurrences, nextKey, type Occurrences, promptFingerprint } from "./keys.ts";
import { parsePrompt, promptEvents } from "./prompts.ts";
import { canonicalCall } from "./tools.ts";

const ROLES = new Set<unknown>(["user", "assistant", "tool", "system"]);
const IGNORED_BLOCKS = new Set<unknown>(["text", "thinking", "reasoning", "redacted_thinking", "image"]);

interface State {
  occurrences: Occurrences;
  pending: PendingCall[];
}

export function isCursorRecord({ type, role, message }: Fields): boolean {
  return type === "turn_ended" || (type === undefined && ROLES.has(role) && Array.isArray(fieldsOf(message).content));
}

export function cursorParser(context: RuntimeContext, path: string, saved: object | undefined): Parser {
  const state = (saved as State | undefined) ?? { occurrences: newOccurrences(), pending: [] };
  const session = sessionOf(context.runtime, path);
  // What is new was written between the last run and this time.
  const modified = Math.floor(statSync(path).mtimeMs);

  function readCall(block: Fields, origin: EventOrigin, events: AgentEvent[]): ParseProblem | undefined {
    const name = stringOf(block.name);
    if (name === undefined) return SKIP_REASONS.malformed;
    // A patch is given as bare text.
    const isText = typeof block.input === "string" && !block.input.trimStart().startsWith("{");
    const { tool, args } = canonicalCall(name, isText ? { input: block.input } : parseArguments(block.input));
    const description = context.describeCall(tool, args);
    const key = nextKey(state.occurrences, callFingerprint(description));
    const callId = parseRecordId(block.id);
    const call = callEvent(origin, { key }, { tool, description, folders: {}, counted: true, callId });
    // Without an ID, no result can follow.
    events.push(callId === undefined ? { ...call, outputUnrecorded: true } : call);
    if (callId !== undefined) addPending(state.pending, { id: callId, key });
    return undefined;
  }

  function readBlock(block: Fields, origin: EventOrigin, events: AgentEvent[]): ParseProblem | undefined {
    if (block.type === "tool_use") return readCall(block, origin, events);
    if (block.type !== "tool_result") {
      return IGNORED_BLOCKS.has(block.type) ? undefined : unknownRecord(context.runtime, block.type, block);
    }
    const call = takePending(state.pending, parseRecordId(block.tool_use_id));
    const output = contentText(block.content);
    const failure = block.is_error === true && { outcome: "failed" as const, reason: summariseError(output) };
    if (call) events.push(resultEvent(origin, call, { outcome: "succeeded", ...failure, output }));
    return undefined;
  }

  function read(record: Fields, locator: string, { events }: Batch): ParseProblem | undefined {
    if (record.type === "turn_ended") return undefined;
    if (!ROLES.has(record.role)) return unknownRecord(context.runtime, record.type ?? record.role, record);
    const { content } = fieldsOf(record.message);
    if (typeof content !== "string" && !Array.isArray(content)) return SKIP_REASONS.malformed;
    const origin = { session, time: parseTimestamp(record.timestamp) ?? modified, locator };
    let problem: ParseProblem | undefined;
    for (const block of listOf(content).filter(isFields)) problem = readBlock(block, origin, events) ?? problem;
    const text = record.role === "user" ? contentText(content) : "";
    if (text === "") return problem;
    const prompt = parsePrompt(text);
    const key = nextKey(state.occurrences, promptFingerprint(prompt.text));
    for (const event of promptEvents(origin, key, prompt)) events.push(event);
    return problem;
  }

  return { state, read };
}

/** A sub-agent is a session of its own, because the editor's database has it as a conversation with the same ID. */
function sessionOf(runtime: string, path: string): SessionRef {
  const isSubagent = basename(dirname(path)) === "subagents";
  const family = isSubagent && { parent: basename(dirname(dirname(path))), spawned: true };
  return { runtime, id: transcriptName(path), thread: "", ...family };
}
