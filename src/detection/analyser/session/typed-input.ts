/** Text that is typed into a running process comes in pieces, and may be the answer to a question. */

import { MASK } from "../../../base/redact/mod.ts";
import type { CallEvent } from "../../../contracts/mod.ts";
import { createScrubber } from "../scrub.ts";
import { rememberForEcho } from "./echoed-secrets.ts";
import type { Memory } from "./memory.ts";
import { rememberTyped } from "./seen-secrets.ts";

/** How much of an unfinished line is kept, to be joined with the next piece. */
export const MAX_TYPED_LINE = 4096;
const PROMPT_TAIL = 400;
const PASSWORD_PROMPT = /(?:password|passphrase|passcode|\bpin\b|token)[^\n:]{0,80}:[ \t]*$/im;

/** Notes whether an output ends by asking for a secret. A runtime may add a line or two of its own after it. */
export function notePasswordPrompt(memory: Memory, output: string, stillRunning: boolean): void {
  const tail = output.slice(-PROMPT_TAIL).trimEnd();
  memory.asksPassword =
    ((stillRunning || tail.endsWith(":") || tail.endsWith("running.")) && PASSWORD_PROMPT.test(tail)) || undefined;
}

/** Prepares typed input for analysis: a password is masked and not analysed, and a line typed in pieces is joined. */
export function resolveTypedInput(memory: Memory, call: CallEvent): CallEvent {
  const [action] = call.actions;
  if (action?.type !== "shell" || !action.typed) return call;
  // Input with a space in it is analysed as a command. Otherwise a command could be hidden by posing as a password.
  if (memory.asksPassword && /^\S{1,128}\n?$/.test(action.command)) {
    rememberTyped(memory, [action.command]);
    rememberForEcho(memory, [action.command.trimEnd()]);
    memory.asksPassword = undefined;
    return { ...call, text: MASK, actions: [] };
  }
  const command = (memory.typing ?? "") + action.command;
  const unfinished = command.slice(command.lastIndexOf("\n") + 1);
  memory.typing = unfinished === "" ? undefined : createScrubber(memory, [unfinished])(unfinished, MAX_TYPED_LINE);
  // Whether Enter was pressed in between is not always recorded, so the new piece is also analysed alone.
  return command === action.command ? call : { ...call, actions: [action, { ...action, command }] };
}
