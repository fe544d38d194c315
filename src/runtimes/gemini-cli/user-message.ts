/** The parts of a user-role message, in Gemini CLI and in Qwen Code. */
import { fieldsOf } from "../../base/mod.ts";
import type { AgentEvent } from "../../contracts/mod.ts";
import { type Attachment, attachmentEvents, commandOutput } from "../shared/records/attachments.ts";
import { type EventIdentity, promptEvent } from "../shared/records/events.ts";
import { shortHash } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import type { CallOrigin } from "./calls.ts";

const FILES_START = /^\n?--- Content from referenced [\w ]{1,40} ---\n?$/;
const FILES_END = /^\n?--- End of content ---\n?$/;
const FILE_HEADING = /^\nContent from @?(.{1,4096}):\n$/;
/** Earlier releases joined the parts into one string. */
const JOINED_START = /^--- Content from referenced files ---$/m;
const JOINED_MARKER =
  /((?:^|\n)--- Content from referenced files ---|\nContent from @.{1,4096}:\n|\n--- End of content ---)/;
const WRITTEN_BY_RUNTIME =
  /^\s*(?:<(?:session_context|hook_context|state_snapshot|system-reminder|task-notification|qwen:)|This is the (?:Gemini CLI|Qwen Code)\. We are setting up|System: |\[Function Response: |Here is (?:the user's editor context|a summary of changes in the user's editor))/;
const TYPED_COMMAND =
  /^I ran the following shell command:\n```sh\n([\s\S]*?)\n```\n\nThis produced the following result:\n```\n([\s\S]*)\n```$/;

/** Who wrote the message, as far as its record shows. */
export type Author = "user" | "parent" | "runtime";

interface Contents {
  request: string[];
  injected: string[];
  attachments: Attachment[];
}

/** Its prompt, what the runtime added to that, and the files attached with `@path`. */
export function userMessageEvents(
  origin: CallOrigin,
  message: EventIdentity & { content: unknown; author: Author },
): AgentEvent[] {
  const { request, injected, attachments } = sortParts(listTexts(message.content));
  const { author, shared } = message;
  const { folders } = origin;

  function prompt(texts: string[], by: Author): AgentEvent[] {
    const text = texts.join("\n");
    if (text.trim() === "") return [];
    const identity = { key: `${message.key}:${shortHash(text)}`, shared };
    return [promptEvent(origin, identity, { text, human: by === "user", delegated: by === "parent" })];
  }

  return [
    ...prompt(injected, "runtime"),
    ...prompt(request, author),
    ...attachments.flatMap((attachment) => attachmentEvents(origin, message, { ...attachment, folders })),
  ];
}

function listTexts(content: unknown): string[] {
  const texts = [content].flat().flatMap((part) => stringOf(part) ?? stringOf(fieldsOf(part).text) ?? []);
  if (texts.some((text) => FILES_START.test(text))) return texts;
  return texts.flatMap((text) => (JOINED_START.test(text) ? text.split(JOINED_MARKER).filter(Boolean) : text));
}

function sortParts(texts: string[]): Contents {
  const contents: Contents = { request: [], injected: [], attachments: [] };
  // A file may hold the closing line itself, and what follows that must not pass for the user's word.
  const end = texts.findLastIndex((text) => FILES_END.test(text));
  let isInFiles = false;
  for (const [index, text] of texts.entries()) {
    const name = FILE_HEADING.exec(text)?.[1];
    if (index === end) isInFiles = false;
    else if (name !== undefined || FILES_START.test(text)) {
      isInFiles = true;
      // An MCP server's resource is named by a URI, and is no file.
      if (name !== undefined) contents.attachments.push({ path: name.includes("://") ? undefined : name });
    } else if (isInFiles) addContent(contents.attachments, text);
    else addText(contents, text);
  }
  return contents;
}

function addContent(attachments: Attachment[], text: string): void {
  const last = attachments.at(-1);
  if (last === undefined) attachments.push({ content: text });
  else last.content = (last.content ?? "") + text;
}

function addText({ request, injected, attachments }: Contents, text: string): void {
  const [, command, content] = (text.endsWith("\n```") && TYPED_COMMAND.exec(text)) || [];
  if (command === undefined) (WRITTEN_BY_RUNTIME.test(text) ? injected : request).push(text);
  else request.push(`!${command.replace(/\\([\\`])/g, "$1")}`);
  if (content) attachments.push(commandOutput(content));
}
