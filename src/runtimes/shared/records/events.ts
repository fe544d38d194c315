import type { AgentEvent, CallEvent, Outcome, PromptEvent, ResultEvent, SessionRef } from "../../../contracts/mod.ts";
import type { CallDescription } from "../tools/description.ts";
import { inPowerShell } from "../tools/shell.ts";
import { resolveWorkdir, type SessionFolders } from "./session-folders.ts";

const MAX_REASON_LENGTH = 200;

/** What all the events of one record have in common. */
export interface EventOrigin {
  session: SessionRef;
  time: number;
  locator: string;
}

/** How copies of an event are recognised. A `shared` key is unique across sessions, not only within its own. */
export interface EventIdentity {
  key: string;
  shared?: boolean;
}

/** How a call ended. */
export interface CallResult {
  outcome: Outcome;
  reason?: string;
  output: string;
}

export interface Call {
  tool: string;
  description: CallDescription;
  folders: SessionFolders;
  counted: boolean;
  callId?: string;
}

function withModel<Event extends AgentEvent>(event: Event): Event {
  event.model = event.session.details?.model;
  event.provider = event.session.details?.provider;
  return event;
}

export function promptEvent(
  { session, time, locator }: EventOrigin,
  { key, shared }: EventIdentity,
  { text, human, delegated }: Pick<PromptEvent, "text" | "human"> & { delegated?: boolean },
): PromptEvent {
  return withModel({
    kind: "prompt",
    session,
    key,
    shared,
    time,
    locator,
    text,
    human,
    ...(delegated && { delegated }),
  });
}

export function callEvent(
  { session, time, locator }: EventOrigin,
  { key, shared }: EventIdentity,
  call: Call,
): CallEvent {
  const { tool, folders, counted, callId } = call;
  const { text, workdir } = call.description;
  const cwd = resolveWorkdir(folders, workdir);
  const actions = runsInPowerShell(tool, cwd) ? inPowerShell(call.description.actions) : call.description.actions;
  const { home } = folders;
  return withModel({
    kind: "call",
    session,
    key,
    shared,
    time,
    locator,
    tool,
    text,
    actions,
    cwd,
    home,
    counted,
    callId,
  });
}

/** On Windows, a shell tool runs PowerShell unless it is named for another shell. */
function runsInPowerShell(tool: string, cwd: string | undefined): boolean {
  return cwd?.[1] === ":" && !/bash|monitor/i.test(tool);
}

export function resultEvent(
  { session, time, locator }: EventOrigin,
  call: EventIdentity,
  result: CallResult,
): ResultEvent {
  const { outcome, reason, output } = result;
  const key = `${call.key}:result`;
  const { shared } = call;
  return withModel({ kind: "result", session, key, shared, time, locator, call: call.key, outcome, reason, output });
}

/** A background command's second result, taken from the poll that saw it exit. */
export function exitEvent(origin: EventOrigin, call: EventIdentity, result: CallResult): ResultEvent {
  return { ...resultEvent(origin, call, result), key: `${call.key}:exit` };
}

export function resultFromExitCode(code: number, output: string): CallResult {
  return code === 0 ? { outcome: "succeeded", output } : { outcome: "failed", reason: `exit ${code}`, output };
}

export function refusedByUser(output: string): CallResult {
  return { outcome: "denied", reason: "refused by the user", output };
}

export function interrupted(output: string): CallResult {
  return { outcome: "failed", reason: "interrupted", output };
}

/** The first line of an error. A long one is cut between words, because the redactor would miss half of a secret. */
export function summariseError(error: string): string | undefined {
  const line = error.trimStart().split("\n", 1)[0]?.trimEnd() ?? "";
  if (line.length <= MAX_REASON_LENGTH) return line === "" ? undefined : line;
  return `${line.slice(0, line.lastIndexOf(" ", MAX_REASON_LENGTH) + 1)}…`;
}
