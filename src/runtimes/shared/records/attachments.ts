import { type AgentEvent, ATTACHMENT_TOOL } from "../../../contracts/mod.ts";
import { callEvent, type EventIdentity, type EventOrigin, resultEvent } from "./events.ts";
import { shortHash } from "./hash.ts";
import type { SessionFolders } from "./session-folders.ts";

/** A file, or a paste, that came to the model with a prompt. */
export interface Attachment {
  /** Undefined for text that was pasted, and has no file. */
  path?: string;
  /** What to show for one that has no file, if it is not a paste. */
  label?: string;
  /** Undefined if the runtime does not record it. */
  content?: string;
}

export const COMMAND_OUTPUT = "Output of the user's command";

/** A command that the user typed after `!` is their word, and its output reaches the model as a paste does. */
export function commandOutput(content: string): Attachment {
  return { label: COMMAND_OUTPUT, content };
}

/**
 * An attachment is a read that no tool made: a call that is not counted, with the content as its result. `message`
 * identifies the record that holds it. Keep the content out of the prompt's own text, which is taken as the user's word.
 */
export function attachmentEvents(
  origin: EventOrigin,
  message: EventIdentity,
  { path, label, content = "", folders }: Attachment & { folders: SessionFolders },
): AgentEvent[] {
  const identity = { key: `${message.key}:attachment:${shortHash(path ?? content)}`, shared: message.shared };
  const description = {
    text: path ?? label ?? "Pasted text",
    actions: path === undefined ? [] : [{ type: "read" as const, path }],
  };
  return [
    callEvent(origin, identity, { tool: ATTACHMENT_TOOL, description, folders, counted: false }),
    resultEvent(origin, identity, { outcome: "succeeded", output: content }),
  ];
}
