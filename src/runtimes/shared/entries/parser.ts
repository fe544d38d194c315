/**
 * Reads a log of entries: a `session` header, and then `message` entries with a role each, in which an assistant's calls
 * are content blocks. Several runtimes write it. Each supplies a `Dialect` for what it does in its own way.
 */
import { type Fields, fieldsOf, isFields } from "../../../base/mod.ts";
import type { AgentEvent, SessionDetails, SessionRef } from "../../../contracts/mod.ts";
import type { RuntimeContext } from "../../runtime.ts";
import type { Batch } from "../../source.ts";
import { parseArguments } from "../records/arguments.ts";
import type { EventOrigin } from "../records/events.ts";
import { parseRecordId } from "../records/hash.ts";
import { stringOf } from "../records/json.ts";
import { type ParseProblem, type Parser, SKIP_REASONS } from "../records/parser.ts";
import { updateDetails } from "../records/session-details.ts";
import type { SessionFolders } from "../records/session-folders.ts";
import { parseTimestamp } from "../records/time.ts";
import { unknownRecord } from "../records/unknown.ts";

const BOOKKEEPING_TYPES = new Set<unknown>(
  `model_change thinking_level_change custom custom_message compaction reset branch_summary label session_info usage
  context_edit`.split(/\s+/),
);
const BOOKKEEPING_ROLES = new Set<unknown>(["system", "compactionSummary", "branchSummary", "custom", "hookMessage"]);
const CALL_BLOCKS = new Set<unknown>(["toolCall", "toolUse", "tool_use", "functionCall"]);

export interface LogState {
  time: number;
  folders: SessionFolders;
  details: SessionDetails;
}

/** The `message` entry that is being read. */
export interface Entry<State> extends EventOrigin {
  /** What the keys of its events are made from. */
  id: string;
  message: Fields;
  context: RuntimeContext;
  state: State;
  events: AgentEvent[];
}

export interface CallBlock {
  /** Empty if it has none. */
  id: string;
  /** Its place among the message's blocks. */
  index: number;
  tool: string;
  args: Fields;
}

export interface Dialect<State> {
  /** Takes the session's ID and parent from a header, and resets the state if it starts another session. */
  readHeader(header: Fields): void;
  sessionOf(message: Fields): SessionRef;
  entryId(record: Fields, message: Fields): string;
  /** The model that wrote an assistant's message. */
  modelOf(message: Fields): unknown;
  readCall(entry: Entry<State>, call: CallBlock): void;
  /** A reader for each role but the assistant's. */
  roles: ReadonlyMap<unknown, (entry: Entry<State>) => ParseProblem | undefined>;
}

export function isLogHeader(record: Fields): boolean {
  return record.type === "session" && typeof record.id === "string" && ("cwd" in record || "version" in record);
}

export function isLogRecord(record: Fields): boolean {
  return isLogHeader(record) || (record.type === "message" && typeof fieldsOf(record.message).role === "string");
}

export function entryParser<State extends LogState>(
  context: RuntimeContext,
  state: State,
  dialect: Dialect<State>,
): Parser {
  function readHeader(header: Fields): undefined {
    dialect.readHeader(header);
    state.time = parseTimestamp(header.timestamp) ?? state.time;
    context.setWorkingFolder(state.folders, header.cwd);
    updateDetails(state.details, { project: header.cwd, model: header.modelId, provider: header.provider });
  }

  function read(record: Fields, locator: string, { events }: Batch): ParseProblem | undefined {
    const { type, message } = record;
    state.time = parseTimestamp(record.timestamp) ?? parseTimestamp(fieldsOf(message).timestamp) ?? state.time;
    if (type === "session") return readHeader(record);
    if (type === "model_change") updateDetails(state.details, { model: record.modelId, provider: record.provider });
    if (type !== "message")
      return BOOKKEEPING_TYPES.has(type) ? undefined : unknownRecord(context.runtime, type, record);
    if (!isFields(message)) return SKIP_REASONS.malformed;

    const { role } = message;
    const reader = role === "assistant" ? readAssistant : dialect.roles.get(role);
    if (!reader) return BOOKKEEPING_ROLES.has(role) ? undefined : unknownRecord(context.runtime, role, message);
    const session = dialect.sessionOf(message);
    const id = dialect.entryId(record, message);
    return reader({ session, time: state.time, locator, id, message, context, state, events });
  }

  function readAssistant(entry: Entry<State>): ParseProblem | undefined {
    const model = dialect.modelOf(entry.message);
    if (model !== undefined) updateDetails(state.details, { model, provider: entry.message.provider });
    const content = entry.message.content ?? [];
    if (!Array.isArray(content)) return typeof content === "string" ? undefined : SKIP_REASONS.malformed;
    let problem: ParseProblem | undefined;
    for (let index = 0; index < content.length; index++) {
      problem = readBlock(entry, fieldsOf(content[index]), index) ?? problem;
    }
    return problem;
  }

  function readBlock(entry: Entry<State>, block: Fields, index: number): ParseProblem | undefined {
    if (!CALL_BLOCKS.has(block.type)) {
      // A block of an unknown type that has a name and arguments is a call that we cannot read.
      const isCall = block.name !== undefined && (block.arguments ?? block.input) !== undefined;
      return isCall ? { ...unknownRecord(context.runtime, block.type, block), holdsCall: true } : undefined;
    }
    const tool = stringOf(block.name);
    if (tool === undefined) return SKIP_REASONS.malformed;
    dialect.readCall(entry, { id: parseRecordId(block.id) ?? "", index, tool, args: blockArguments(block) });
    return undefined;
  }

  return { state, read, salvage: (record) => (record.type === "session" ? readHeader(record) : undefined) };
}

/** If the stream was interrupted, the partial JSON supplies the arguments that were never completed. */
function blockArguments(block: Fields): Fields {
  const args = parseArguments(block.arguments ?? block.input ?? block.args);
  const partial = stringOf(block.partialJson) ?? stringOf(block.partialArgs);
  return partial === undefined ? args : { ...parseArguments(partial), ...args };
}
