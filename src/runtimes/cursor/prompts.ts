import type { AgentEvent } from "../../contracts/mod.ts";
import { type Attachment, attachmentEvents } from "../shared/records/attachments.ts";
import { type EventOrigin, promptEvent } from "../shared/records/events.ts";

const SELECTION = /<(code_selection|file_contents?) path="([^"\n]{1,4096})"[^>\n]{0,200}>/g;

export interface Prompt {
  text: string;
  attachments: Attachment[];
}

/** In a transcript, what the user typed is in `<user_query>`, and what came with it is around that. */
export function parsePrompt(whole: string): Prompt {
  // An attached file may hold the tag too, and comes first.
  const start = whole.lastIndexOf("<user_query>");
  const end = whole.lastIndexOf("</user_query>");
  if (start < 0 || end < start) return { text: whole, attachments: [] };
  const text = whole.slice(start + "<user_query>".length, end).trim();
  const around = whole.slice(0, start) + whole.slice(end + "</user_query>".length);
  const opened = [...around.matchAll(SELECTION)];
  const attachments = opened.map(({ 0: tag, 1: name, 2: path, index }, at) => {
    const [content] = around.slice(index + tag.length, opened[at + 1]?.index).split(`</${name}>`, 1);
    return { path, content };
  });
  const isUnnamed = attachments.length === 0 && around.includes("<attached_files>");
  return { text, attachments: isUnnamed ? [{ content: around }] : attachments };
}

export function promptEvents(origin: EventOrigin, key: string, { text, attachments }: Prompt): AgentEvent[] {
  const delegated = origin.session.spawned === true;
  return [
    promptEvent(origin, { key }, { text, human: !delegated, delegated }),
    ...attachments.flatMap((attachment) => attachmentEvents(origin, { key }, { ...attachment, folders: {} })),
  ];
}
