import type { CallEvent, Outcome, PromptEvent, ResultEvent, SessionRef } from "../../../contracts/mod.ts";
import type { Description } from "../tools/description.ts";
import { type Folders, folderOfCall } from "./folders.ts";

const LONGEST_REASON = 200;

/** What all the events of one record have in common. */
export interface Place {
  session: SessionRef;
  time: number;
  locator: string;
}

export interface Identity {
  key: string;
  shared?: boolean;
}

/** How a call ended. */
export interface Ending {
  outcome: Outcome;
  reason?: string;
  output: string;
}

export interface Call {
  tool: string;
  description: Description;
  folders: Folders;
  counted: boolean;
}

export function promptEvent(
  { session, time, locator }: Place,
  { key, shared }: Identity,
  prompt: Pick<PromptEvent, "text" | "human">,
): PromptEvent {
  return { kind: "prompt", session, key, shared, time, locator, text: prompt.text, human: prompt.human };
}

export function callEvent({ session, time, locator }: Place, { key, shared }: Identity, call: Call): CallEvent {
  const { tool, folders, counted } = call;
  const { text, actions, workdir } = call.description;
  const cwd = folderOfCall(folders, workdir);
  return { kind: "call", session, key, shared, time, locator, tool, text, actions, cwd, home: folders.home, counted };
}

export function resultEvent({ session, time, locator }: Place, call: Identity, ending: Ending): ResultEvent {
  const { outcome, reason, output } = ending;
  const key = `${call.key}:result`;
  return { kind: "result", session, key, shared: call.shared, time, locator, call: call.key, outcome, reason, output };
}

/** The second result of a background command, from the poll that saw it end. */
export function exitEvent(place: Place, call: Identity, ending: Ending): ResultEvent {
  return { ...resultEvent(place, call, ending), key: `${call.key}:exit` };
}

export function endedWithCode(code: number, output: string): Ending {
  return code === 0 ? { outcome: "succeeded", output } : { outcome: "failed", reason: `exit ${code}`, output };
}

/** The first line of an error. It is cut between words, since half of a secret would slip past the redactor. */
export function reasonOf(error: string): string | undefined {
  const line = error.trimStart().split("\n", 1)[0]?.trimEnd() ?? "";
  if (line.length <= LONGEST_REASON) return line === "" ? undefined : line;
  return `${line.slice(0, line.lastIndexOf(" ", LONGEST_REASON) + 1)}…`;
}
