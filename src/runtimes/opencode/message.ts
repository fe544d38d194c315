/**
 * One message with its parts. OpenCode has stored messages in several shapes, which are all turned into that of its
 * `message` and `part` tables.
 */

import { makeRoomToParse } from "../../base/memory/mod.ts";
import { type Fields, fieldsOf, isFields, LIMITS, listOf, parseJson } from "../../base/mod.ts";
import { contentText } from "../shared/records/json.ts";
import { decodeUtf8, SKIP_REASONS } from "../shared/records/parser.ts";
import { shortenRecord } from "../shared/records/shorten.ts";
import type { Chunks } from "../shared/stream/encodings.ts";

/** A message is held whole, so its later parts are shortened more, and those beyond this cost are skipped. */
const MESSAGE_BUDGET = 1.5 * LIMITS.recordBudget;
const MIN_PART_BUDGET = 64 * 1024;

/** A row or a file. Its problem says why it has no fields, or that they are not whole. */
export interface StoredRecord {
  locator: string;
  fields?: Fields;
  problem?: string;
}

export interface StoredMessage {
  info: StoredRecord;
  parts: StoredRecord[];
  /** When the store says that it was made, for a message that does not say so itself. */
  time: number;
  bytes: number;
  /** Some of it is being written, and was left out. */
  isTorn?: boolean;
}

const INVOCATION_STATUS: Record<string, string> = { "partial-call": "pending", call: "running", result: "completed" };

/** Returns the function that parses the rows or files of one message, in order. They share its budget of memory. */
export function createRecordParser(): (locator: string, chunks: Chunks) => Promise<StoredRecord> {
  let spent = 0;
  return async (locator, chunks) => {
    if (spent > MESSAGE_BUDGET) return { locator, problem: "its message is too large to read whole" };
    const budget = Math.max((MESSAGE_BUDGET - spent) / 1.5, MIN_PART_BUDGET);
    const record = await shortenRecord(chunks, { wholeBytes: LIMITS.wholeRecordBytes - spent, budget });
    if (record === undefined) return { locator, problem: SKIP_REASONS.oversize };
    spent += record.cost;
    const text = decodeUtf8(record.bytes);
    if (text === undefined) return { locator, problem: SKIP_REASONS.encoding };
    makeRoomToParse(text);
    // Trimming also removes a byte order mark.
    const fields = parseJson(text.trim());
    if (!isFields(fields)) return { locator, problem: SKIP_REASONS.corrupt };
    return record.isCut ? { locator, fields, problem: SKIP_REASONS.cut } : { locator, fields };
  };
}

/** The first releases kept the parts inside their message, and at first its other fields under `metadata`. */
export function withEmbeddedParts(message: StoredMessage): StoredMessage {
  const { locator, fields } = message.info;
  if (!Array.isArray(fields?.parts) || message.parts.length > 0) return message;
  const metadata = fieldsOf(fields.metadata);
  const parts = fields.parts.map(fieldsOf).map((part) => ({
    locator,
    fields: part.type === "tool-invocation" ? fromInvocation(fieldsOf(part.toolInvocation), metadata) : part,
  }));
  return {
    ...message,
    parts,
    info: { ...message.info, fields: { ...metadata, ...fieldsOf(metadata.assistant), ...fields } },
  };
}

function fromInvocation({ state, toolCallId, toolName, args, result }: Fields, message: Fields): Fields {
  const metadata = typeof toolCallId === "string" ? fieldsOf(fieldsOf(message.tool)[toolCallId]) : {};
  const status = metadata.error === true ? "error" : typeof state === "string" && INVOCATION_STATUS[state];
  return {
    type: "tool",
    callID: toolCallId,
    tool: toolName,
    state: { status, input: args, output: result, error: metadata.message, metadata, time: metadata.time },
  };
}

/** A row of `session_message`, where the sessions of OpenCode's second API keep a whole message. */
export function fromSessionMessage(message: StoredMessage, type: unknown): StoredMessage {
  const { locator, fields } = message.info;
  if (fields === undefined) return message;
  const role = type === "assistant" || type === "shell" ? "assistant" : "user";
  const { id: modelID, providerID } = fieldsOf(fields.model);
  const info = { role, time: fields.time, modelID, providerID };
  const parts = sessionMessageParts(type, fields).map((part) => ({ locator, fields: part }));
  return { ...message, parts, info: { ...message.info, fields: info } };
}

function sessionMessageParts(type: unknown, fields: Fields): Fields[] {
  switch (type) {
    case "assistant":
      return listOf(fields.content)
        .map(fieldsOf)
        .map((item) => (item.type === "tool" ? fromToolContent(item) : item));
    case "user": {
      const files = listOf(fields.files).map(fieldsOf);
      return [
        ...files.map(({ uri, name }) => ({ type: "file", url: uri, filename: name })),
        { ...fields, type: "text" },
      ];
    }
    case "shell": {
      const { created: start, completed: end } = fieldsOf(fields.time);
      const { callID, command, output } = fields;
      const state = { status: end ? "completed" : "running", input: { command }, output, time: { start, end } };
      return [{ type: "tool", tool: "bash", callID, state }];
    }
    case "synthetic":
      return [{ type: "text", text: fields.text, synthetic: true }];
    default:
      return [{ ...fields, type }];
  }
}

function fromToolContent({ id, name, state, time }: Fields): Fields {
  const { status, input, content, structured, error } = fieldsOf(state);
  const { created, ran, completed } = fieldsOf(time);
  const ending = { output: contentText(content), error: fieldsOf(error).message, metadata: structured };
  return {
    type: "tool",
    callID: id,
    tool: name,
    state: { status, input, ...ending, time: { start: ran ?? created, end: completed } },
  };
}
