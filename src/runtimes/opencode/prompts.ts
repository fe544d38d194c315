/** The events of a user's message: what was typed, what was attached, and what OpenCode added. */
import { type Fields, fieldsOf, parseJson } from "../../base/mod.ts";
import type { AgentEvent } from "../../contracts/mod.ts";
import { type Attachment, attachmentEvents } from "../shared/records/attachments.ts";
import { type EventOrigin, promptEvent } from "../shared/records/events.ts";
import { shortHash } from "../shared/records/hash.ts";
import { stringOf } from "../shared/records/json.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";

const FILE_HEADING = /^Called the (?:Read|list) tool with the following input: /;
const RESOURCE_HEADING = "Reading MCP resource: ";
const READ_FAILED = /^(?:Read tool failed to read|Failed to read MCP resource) /;
const TEXT_DATA_URL = /^data:(?:text\/[^,]{0,100}|application\/json[^,]{0,100});base64,/;

/** An attached file is up to three parts: a heading that names it, its content, and a `file` part. */
export function userEvents(parts: Fields[], origin: EventOrigin, folders: SessionFolders): AgentEvent[] {
  const prompts: AgentEvent[] = [];
  const attachments = new Map<string | undefined, Attachment>();
  let announced: Attachment | undefined;
  const unannounced = listUnannouncedFiles(parts);

  function addPrompt(text: string, isRequest: boolean): void {
    const isSubagent = origin.session.spawned === true;
    const prompt = { text, human: isRequest && !isSubagent, delegated: isRequest && isSubagent };
    prompts.push(promptEvent(origin, { key: `prompt:${origin.time}:${shortHash(text)}` }, prompt));
  }

  for (const part of parts) {
    const text = stringOf(part.type === "subtask" ? part.prompt : part.type === "text" && part.text);
    const heading = announced;
    announced = undefined;
    if (part.type === "file") {
      const file = parseFilePart(part);
      if (file && (file.content !== undefined || !attachments.has(file.path))) attachments.set(file.path, file);
    } else if (text === undefined || part.ignored === true) continue;
    else if (part.synthetic !== true) addPrompt(text, true);
    else if (FILE_HEADING.test(text)) announced = { path: pathInHeading(text) };
    else if (text.startsWith(RESOURCE_HEADING)) announced = {};
    else if (heading && !READ_FAILED.test(text)) attachments.set(heading.path ?? text, { ...heading, content: text });
    else if (unannounced.length > 0 && !READ_FAILED.test(text)) {
      const path = unannounced.shift();
      attachments.set(path, { path, content: text });
    } else addPrompt(text, false);
  }
  const message = { key: `prompt:${origin.time}` };
  const reads = [...attachments.values()].flatMap((file) => attachmentEvents(origin, message, { ...file, folders }));
  return [...prompts, ...reads];
}

/** In a message without headings, the synthetic texts are the contents of these files, in the same order. */
function listUnannouncedFiles(parts: Fields[]): string[] {
  if (parts.some(({ text }) => FILE_HEADING.test(stringOf(text) ?? ""))) return [];
  return parts.flatMap(({ type, url }) =>
    type === "file" && typeof url === "string" && url.startsWith("file://") ? pathInUrl(url) : [],
  );
}

function pathInHeading(text: string): string | undefined {
  const input = fieldsOf(parseJson(text.replace(FILE_HEADING, "")));
  return stringOf(input.filePath ?? input.path);
}

/** Undefined for one that has neither a path nor text, such as a pasted image. */
function parseFilePart({ url, filename, source }: Fields): Attachment | undefined {
  if (typeof url !== "string") return undefined;
  if (url.startsWith("file://")) return { path: pathInUrl(url) };
  const path = stringOf(fieldsOf(source).path);
  const prefix = TEXT_DATA_URL.exec(url)?.[0];
  if (prefix === undefined) return path === undefined ? undefined : { path };
  return { path: stringOf(filename) ?? path, content: Buffer.from(url.slice(prefix.length), "base64").toString() };
}

/** A query gives a range of lines. Earlier releases did not escape the path. */
function pathInUrl(url: string): string {
  const path = url.slice("file://".length).replace(/\?start=.*/s, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}
