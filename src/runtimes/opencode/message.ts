/**
 * One message with its parts. OpenCode has stored messages in several shapes, which are all turned into that of its
 * `message` and `part` tables.
 */
import { type Fields, fieldsOf, isFields, LIMITS, listOf, parseJson } from "../../base/mod.ts";
import { contentText } from "../shared/records/json.ts";
import { decodeUtf8, SKIP_REASONS } from "../shared/records/parser.ts";

/** A message is read whole, so the parts beyond this size are skipped. */
export const MAX_MESSAGE_BYTES = 4 * LIMITS.recordBytes;

/** A row or a file. It has either fields, or a problem that says why it has none. */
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

export function parseRecord(locator: string, bytes: Buffer): StoredRecord {
  const text = decodeUtf8(bytes);
  if (text === undefined) return { locator, problem: SKIP_REASONS.encoding };
  // Trimming also removes a byte order mark.
  const fields = parseJson(text.trim());
  return isFields(fields) ? { locator, fields } : { locator, problem: SKIP_REASONS.corrupt };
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
  return { ...message, parts, info: { locator, fields: { ...metadata, ...fieldsOf(metadata.assistant), ...fields } } };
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
  const info = { role, time: fields.time, modelID: fieldsOf(fields.model).id };
  const parts = sessionMessageParts(type, fields).map((part) => ({ locator, fields: part }));
  return { ...message, parts, info: { locator, fields: info } };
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
