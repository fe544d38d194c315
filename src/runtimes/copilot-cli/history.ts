/**
 * The first releases kept a session as one document, with two lists. `chatMessages` is what the model saw, and
 * `timeline` what the user saw, which has the times and the outcomes. Either may lack what the other has.
 */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { contentText, stringOf } from "../shared/records/json.ts";
import { parseTimestamp } from "../shared/records/time.ts";
import { withoutAdditions } from "./prompts.ts";

/** The runtime reads the files that a prompt mentions with calls that it writes in the model's name, after this text. */
const READS_MENTIONS = "I need to read the content of those paths";
const TYPED_COMMAND = "local_shell";

/** A prompt, or a call with its result. */
interface Step {
  /** The same in both lists, and in every later copy of the document. */
  name: string;
  time?: number;
  prompt?: string;
  call?: Fields;
  output?: string;
  /** `success`, `failure`, `rejected` or `denied`. */
  status?: string;
}

export function isHistoryDocument(start: Fields): boolean {
  return typeof start.sessionId === "string" && "startTime" in start && "chatMessages" in start;
}

/** The document as the session events that later releases write. Undefined if it is no such document. */
export function historyEvents(document: Fields): Fields[] | undefined {
  const { sessionId, startTime, selectedModel, chatMessages, timeline } = document;
  const id = parseRecordId(sessionId);
  if (id === undefined || !Array.isArray(chatMessages)) return undefined;
  const steps = merge(chatSteps(chatMessages), timelineSteps(listOf(timeline)), parseTimestamp(startTime) ?? 0);
  return [
    { type: "session.start", timestamp: startTime, data: { sessionId, selectedModel } },
    ...steps.flatMap((step) => toEvents(step, `${id}/${shortHash(step.name)}`)),
  ];
}

function chatSteps(messages: unknown[]): Step[] {
  const steps: Step[] = [];
  const calls = new Map<string | undefined, Step>();
  for (const { role, content, tool_calls, tool_call_id } of messages.map(fieldsOf)) {
    const text = contentText(content);
    if (role === "user") steps.push(promptStep(text));
    const answered = role === "tool" ? calls.get(parseRecordId(tool_call_id)) : undefined;
    if (answered) answered.output = text;
    for (const request of listOf(tool_calls).map(fieldsOf)) {
      const { name, arguments: args, input } = fieldsOf(request.function ?? request.custom);
      const isAttachment = text.startsWith(READS_MENTIONS);
      const step = callStep({ toolCallId: request.id, toolName: name, arguments: args ?? input, isAttachment });
      calls.set(parseRecordId(request.id), step);
      steps.push(step);
    }
  }
  return numberRepeats(steps);
}

function timelineSteps(entries: unknown[]): Step[] {
  const steps = entries.map(fieldsOf).flatMap((entry): Step | [] => {
    const time = parseTimestamp(entry.timestamp);
    if (entry.type === "user") return { ...promptStep(contentText(entry.text)), time };
    if (entry.type !== "tool_call_requested" && entry.type !== "tool_call_completed") return [];
    const { type, log } = fieldsOf(entry.result);
    const step = callStep({ toolCallId: entry.callId, toolName: entry.name, arguments: entry.arguments });
    return { ...step, time, status: stringOf(type), output: stringOf(log) };
  });
  // A request is normally replaced by its completion, and must not count beside it.
  const completed = new Set(steps.filter(({ status }) => status !== undefined).map(({ name }) => name));
  return numberRepeats(steps.filter(({ name, status }) => status !== undefined || !completed.has(name)));
}

/** A mention is `@path` in the timeline, and `path` for the model. */
function promptStep(text: string): Step {
  const prompt = withoutAdditions(text);
  return { name: `prompt:${shortHash(prompt.replaceAll("@", ""))}`, prompt };
}

function callStep(call: Fields): Step {
  return { name: `call:${parseRecordId(call.toolCallId)}`, call };
}

function numberRepeats(steps: Step[]): Step[] {
  const counts = new Map<string, number>();
  for (const step of steps) {
    const count = (counts.get(step.name) ?? 0) + 1;
    counts.set(step.name, count);
    step.name += `#${count}`;
  }
  return steps;
}

function merge(chat: Step[], timeline: Step[], startTime: number): Step[] {
  const shown = new Map(timeline.map((step) => [step.name, step]));
  let time = startTime;
  for (const step of chat) {
    const same = shown.get(step.name);
    shown.delete(step.name);
    time = Math.max(time, same?.time ?? 0);
    Object.assign(step, { time, status: same?.status, output: step.output ?? same?.output });
  }
  return [...chat, ...shown.values()].sort((a, b) => (a.time ?? time) - (b.time ?? time));
}

function toEvents({ time: timestamp, prompt, call, output, status }: Step, id: string): Fields[] {
  if (call === undefined) return [{ type: "user.message", id, timestamp, data: { content: prompt } }];
  const type = call.toolName === TYPED_COMMAND ? "tool.user_requested" : "tool.execution_start";
  const start = { type, id, timestamp, data: call };
  if (output === undefined && status === undefined) return [start];
  // A run without a terminal leaves the timeline's calls open, so only the output tells how they ended.
  const success = status === undefined ? undefined : status === "success";
  const data = { toolCallId: call.toolCallId, success, result: { content: output }, error: { code: status } };
  return [start, { type: "tool.execution_complete", timestamp, data }];
}
