/** Reads a chat's records: a header, messages, and edits to the history. */
import { basename, dirname } from "node:path";
import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import type { AgentEvent, SessionDetails, SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { looksRandom, parseRecordId } from "../shared/records/hash.ts";
import { type ParseProblem, type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { unknownRecord } from "../shared/records/unknown.ts";
import type { Batch } from "../source.ts";
import { type CallState, type ChatOrigin, isFirstSight, readResponses, readToolCall } from "./chat-calls.ts";
import { listResponses } from "./outcome.ts";
import { findProject } from "./project.ts";
import { userMessageEvents } from "./user-message.ts";

const MODEL_TYPES = new Set<unknown>(["gemini", "qwen"]);
const NOTICE_TYPES = new Set<unknown>(["info", "warning", "error"]);

interface State extends CallState {
  id?: string;
  isSubagent?: boolean;
  time: number;
  folders: SessionFolders;
  details: SessionDetails;
}

export function isChatHeader(record: Fields): boolean {
  return typeof record.sessionId === "string" && typeof record.projectHash === "string";
}

/** Whether it is a message of the model's, by which a chat that has lost its header is still recognised. */
export function isModelMessage(record: Fields): boolean {
  return record.type === "gemini" && "id" in record && "content" in record;
}

export function chatParser(context: RuntimeContext, path: string, saved?: object): Parser {
  const state = (saved as State | undefined) ?? { time: 0, folders: {}, details: {}, pending: [], seen: [] };

  function readHeader({ sessionId, projectHash, kind, startTime, directories }: Fields): void {
    state.id ??= parseRecordId(sessionId);
    state.isSubagent ??= kind === "subagent";
    state.time = parseTimestamp(startTime) ?? state.time;
    if (state.folders.cwd !== undefined) return;
    context.setWorkingFolder(state.folders, findProject(path, projectHash) ?? listOf(directories)[0]);
    updateDetails(state.details, { project: state.folders.cwd });
  }

  function originOf(locator: string, events: AgentEvent[]): ChatOrigin {
    const session = { runtime: context.runtime, details: state.details, ...placeSession(state, path) };
    return { session, time: state.time, locator, context, folders: state.folders, path, state, events };
  }

  function readMessage(message: Fields, locator: string, events: AgentEvent[]): ParseProblem | undefined {
    const { type, content, toolCalls = [] } = message;
    if (NOTICE_TYPES.has(type)) return undefined;
    if (type !== "user" && !MODEL_TYPES.has(type)) {
      return unknownRecord(context.runtime, type ?? Object.keys(message)[0], message);
    }
    state.time = parseTimestamp(message.timestamp) ?? state.time;
    updateDetails(state.details, { model: message.model });
    const origin = originOf(locator, events);
    const id = parseRecordId(message.id) ?? String(state.time);
    if (type === "user") return void readUserMessage(origin, id, content);
    const results = listOf(toolCalls).map((call) => readToolCall(origin, id, fieldsOf(call)));
    return results.includes(false) || (toolCalls !== null && !Array.isArray(toolCalls))
      ? SKIP_REASONS.malformed
      : undefined;
  }

  function read(record: Fields, locator: string, { events }: Batch): ParseProblem | undefined {
    // Calls that are taken out of the history have still run.
    if ("$rewindTo" in record) return undefined;
    if (isFields(record.$patch)) return void readPatch(originOf(locator, events), record.$patch);
    const isHeader = "sessionId" in record && !("type" in record);
    if (!isHeader && !isFields(record.$set)) return readMessage(record, locator, events);
    if (isHeader) readHeader(record);
    const { messages } = isHeader ? record : fieldsOf(record.$set);
    return listOf(messages)
      .map((message) => readMessage(fieldsOf(message), locator, events))
      .find((problem) => problem !== undefined);
  }

  return { state, read, salvage: (record) => (isChatHeader(record) ? readHeader(record) : undefined) };
}

/** A sub-agent's chat is in a folder named after its parent. In earlier releases it has the parent's own ID instead. */
function placeSession({ id: recorded, isSubagent }: State, path: string): Omit<SessionRef, "runtime"> {
  const id = recorded ?? basename(path).replace(/\.json.*/s, "");
  if (!isSubagent) return { id, thread: "" };
  const parent = basename(dirname(path));
  const isInParentsFolder = basename(dirname(dirname(path))) === "chats" || looksRandom(parent);
  return isInParentsFolder && parent !== id ? { id, thread: "", parent, spawned: true } : { id, thread: "subagent" };
}

function readUserMessage(origin: ChatOrigin, id: string, content: unknown): void {
  const { session, state, events } = origin;
  readResponses(origin, content);
  // Text beside a response is a part of that tool's output.
  if (listResponses(content).length > 0) return;
  const author = session.spawned || session.thread !== "" ? "parent" : "user";
  const found = userMessageEvents(origin, { key: `prompt:${id}`, content, author });
  for (const event of found) if (isFirstSight(state, event.key)) events.push(event);
}

/** A patch shortens or replaces results. It matters only to a call that has had none, or that it gives whole. */
function readPatch(origin: ChatOrigin, { updates }: Fields): void {
  for (const { id, toolCalls } of listOf(updates).map(fieldsOf)) {
    for (const call of listOf(toolCalls).map(fieldsOf)) {
      const isWhole = "args" in call && readToolCall(origin, parseRecordId(id) ?? "", call);
      if (!isWhole) readResponses(origin, call.result);
    }
  }
}
