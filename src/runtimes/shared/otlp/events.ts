/** Makes events from exported records. A key depends only on its record, so a resent record is the same event. */
import { type Fields, isFields } from "../../../base/mod.ts";
import type { AgentEvent } from "../../../contracts/mod.ts";
import { parseArguments } from "../records/arguments.ts";
import { attachmentEvents } from "../records/attachments.ts";
import { type CallResult, callEvent, type EventOrigin, promptEvent, resultEvent } from "../records/events.ts";
import { parseRecordId, shortHash } from "../records/hash.ts";
import { stringOf } from "../records/json.ts";
import { findMentionedPaths } from "../records/mentions.ts";
import { type ParseProblem, SKIP_REASONS } from "../records/parser.ts";
import { unknownRecord } from "../records/unknown.ts";
import type { CallDescription } from "../tools/description.ts";
import { foldersOfCall } from "./folders.ts";
import type { OtlpItem } from "./format.ts";
import { numberOf } from "./record.ts";

const NO_ARGUMENTS = "(exported without its arguments)";
const NO_PROMPT = "(exported without its text)";
const REDACTED_BY_RUNTIME = /^(?:<REDACTED>|\[REDACTED\])$/;
const ARGUMENTS_ATTRIBUTE = /^(?:tool_input|tool_parameters|function_args|arguments)$/;

export interface ExportedCall {
  tool: string | undefined;
  /** Undefined if the export leaves them out. */
  args: Fields | undefined;
  /** For a call that is not described by its arguments. */
  description?: CallDescription;
  /** The runtime's own ID for it. */
  id?: unknown;
  /** What identifies it in its session, if several records tell of it. Otherwise its record does. */
  key?: string;
  /** A sub-agent that shares its parent's session ID. */
  thread?: unknown;
  counted?: boolean;
  /** Undefined if it has not ended. */
  result?: CallResult;
}

/** An attribute that holds a call's arguments, as JSON text or as a map. Undefined if it is missing. */
export function argumentsOf(value: unknown): Fields | undefined {
  if (isFields(value)) return value;
  const text = stringOf(value);
  return text === undefined || REDACTED_BY_RUNTIME.test(text) ? undefined : parseArguments(text);
}

/** When the record's call began. A log record is written at its end, and says how long it took. */
export function startOfCall({ record }: OtlpItem): number {
  return record.startTime - Math.max(numberOf(record.attributes.duration_ms) ?? 0, 0);
}

export function addCall(item: OtlpItem, call: ExportedCall): ParseProblem | undefined {
  const { record, context, state } = item;
  const { tool, args, result, counted = true } = call;
  if (tool === undefined) return SKIP_REASONS.malformed;
  const description = call.description ?? (args && context.describeCall(tool, args));
  const shown = description ?? { text: NO_ARGUMENTS, actions: [] };
  const callId = parseRecordId(call.id);
  const time = startOfCall(item);
  const key = `otlp:${call.key ?? `${callId ?? ""}:${time}:${record.time}:${shortHash(tool + shown.text)}`}`;
  const identity = item.isSessionNamed ? { key } : { key: `${key}:${record.traceId}`, shared: true };
  const origin = originOf(item, call.thread);
  const folders = foldersOfCall(state, shown);
  const event = callEvent({ ...origin, time }, identity, { tool, description: shown, folders, counted, callId });
  add(item, description ? event : { ...event, withheld: true });
  if (result) add(item, resultEvent(origin, identity, result));
  return undefined;
}

/** `hasMentions` is for a runtime that attaches the files which a prompt names with `@`. */
export function addPrompt(item: OtlpItem, recorded: unknown, { hasMentions = false } = {}): undefined {
  const stated = stringOf(recorded);
  const isWithheld = stated === undefined || REDACTED_BY_RUNTIME.test(stated);
  const text = isWithheld ? NO_PROMPT : stated;
  const origin = { ...originOf(item), time: item.record.startTime };
  const identity = { key: `otlp:prompt:${origin.time}:${shortHash(text)}` };
  const event = promptEvent(origin, identity, { text, human: true });
  add(item, isWithheld ? { ...event, withheld: true } : event);
  for (const path of hasMentions ? findMentionedPaths(text) : []) {
    const folders = foldersOfCall(item.state, { text: path, actions: [] });
    for (const attached of attachmentEvents(origin, identity, { path, folders })) add(item, attached);
  }
}

/** For a record that a format does not read. Nearly all are bookkeeping, so only one with arguments is reported. */
export function ignoreUnlessCall({ record, context }: OtlpItem): ParseProblem | undefined {
  const { signal, name, attributes } = record;
  if (signal !== "logs" || !Object.keys(attributes).some((key) => ARGUMENTS_ATTRIBUTE.test(key))) return undefined;
  return { ...unknownRecord(context.runtime, name, attributes), holdsCall: true };
}

function originOf({ record, context, sessionId, state, locator }: OtlpItem, thread?: unknown): EventOrigin {
  const { parent, details } = state;
  const lineage = parent === undefined ? {} : { parent, spawned: true };
  const session = { runtime: context.runtime, id: sessionId, thread: parseRecordId(thread) ?? "", details, ...lineage };
  return { session, time: record.time, locator };
}

function add({ events }: OtlpItem, event: AgentEvent): void {
  events.push({ ...event, exported: true });
}
