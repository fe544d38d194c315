/** Turns a message into events. It gives all that the message holds so far, however often it is asked. */
import { type Fields, fieldsOf } from "../../base/mod.ts";
import type { AgentEvent, SessionDetails, SessionRef } from "../../contracts/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { type ParseProblem, SKIP_REASONS } from "../shared/records/parser.ts";
import { updateDetails } from "../shared/records/session-details.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { unknownRecord } from "../shared/records/unknown.ts";
import { callEvents, isUnfinished, type MessageScope } from "./calls.ts";
import type { StoredMessage } from "./message.ts";
import { userEvents } from "./prompts.ts";

const KNOWN_TYPES = new Set<unknown>(
  `text file subtask agent reasoning step-start step-finish snapshot patch retry compaction source-url system
  agent-switched model-switched`.split(/\s+/),
);

export interface SessionScope {
  context: RuntimeContext;
  session: SessionRef & { details: SessionDetails };
  folders: SessionFolders;
}

export interface MessageContent {
  /** In order of time. */
  events: AgentEvent[];
  problems: { locator: string; problem: ParseProblem }[];
  /** OpenCode may still change it in place. */
  isUnfinished: boolean;
  isAnswer: boolean;
}

export function readMessage(message: StoredMessage, { context, session, folders }: SessionScope): MessageContent {
  const info = message.info.fields ?? {};
  const { cwd } = fieldsOf(info.path);
  const created = parseTimestamp(fieldsOf(info.time).created) ?? message.time;
  context.setWorkingFolder(folders, cwd);
  updateDetails(session.details, {
    project: cwd,
    model: info.modelID ?? fieldsOf(info.model).modelID,
    provider: info.providerID ?? fieldsOf(info.model).providerID,
  });

  const parts = message.parts.flatMap(({ fields }) => (fields ? [fields] : []));
  const isAnswer = info.role !== "user";
  const events = isAnswer ? [] : userEvents(parts, { session, time: created, locator: message.info.locator }, folders);
  const problems: MessageContent["problems"] = [];
  const scope: MessageScope = { context, folders, created, callIds: new Map() };

  function readPart(part: Fields, locator: string): ParseProblem | undefined {
    if (part.type !== "tool") {
      return KNOWN_TYPES.has(part.type) ? undefined : unknownRecord(context.runtime, part.type, part);
    }
    try {
      const found = callEvents(part, { session, time: events.at(-1)?.time ?? created, locator }, scope);
      for (const event of found ?? []) events.push(event);
      return found ? undefined : SKIP_REASONS.malformed;
    } catch (error) {
      if (error instanceof RangeError) return SKIP_REASONS.nested;
      throw error;
    }
  }

  for (const record of [message.info, ...message.parts]) {
    const { locator, fields } = record;
    const problem = (fields && record !== message.info ? readPart(fields, locator) : undefined) ?? record.problem;
    if (problem !== undefined) problems.push({ locator, problem });
  }
  const isStreaming = info.role === "assistant" && !fieldsOf(info.time).completed && !info.error;
  return {
    events: events.sort((a, b) => a.time - b.time),
    problems,
    isUnfinished: message.isTorn === true || isStreaming || parts.some(isUnfinished),
    isAnswer,
  };
}
