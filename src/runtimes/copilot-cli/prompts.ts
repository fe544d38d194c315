import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { type Attachment, attachmentEvents } from "../shared/records/attachments.ts";
import { promptEvent } from "../shared/records/events.ts";
import { contentText, firstString, stringOf } from "../shared/records/json.ts";
import { identify, type Turn } from "./state.ts";

const WRITTEN_BY_RUNTIME = /^\s*<(?:skill-context|system[_-](?:notification|reminder))/;
const TIMESTAMP = /<current_datetime>[^<]{0,60}<\/current_datetime>/;
const TEXT_TYPE = /^text\/|^application\/(?:json|xml|x-pem-file|(?:x-)?yaml)/;

export function readPrompt(turn: Turn): undefined {
  const { data, session, state, events } = turn;
  const identity = identify(turn);
  const text = withoutAdditions(contentText(data.content));
  const source = stringOf(data.source) ?? "user";
  const isRequest = data.isAutopilotContinuation !== true && !WRITTEN_BY_RUNTIME.test(text);
  const human = isRequest && session.thread === "" && source === "user";
  const delegated = isRequest && session.thread !== "" && (source === "user" || source.startsWith("agent-"));
  if (text !== "") events.push(promptEvent(turn, identity, { text, human, delegated }));
  for (const attachment of listOf(data.attachments).flatMap((item) => parseAttachment(fieldsOf(item)))) {
    events.push(...attachmentEvents(turn, identity, { ...attachment, folders: state.folders }));
  }
}

/** The text of a skill reaches the model, and is in no call's result. */
export function readSkill(turn: Turn): undefined {
  const text = stringOf(turn.data.content);
  if (text !== undefined) turn.events.push(promptEvent(turn, identify(turn), { text, human: false }));
}

/** Early releases store a prompt as it was sent, with the time and reminders after it. */
export function withoutAdditions(sent: string): string {
  const text = sent.replace(TIMESTAMP, "").trim();
  const reminders = text.endsWith("</reminder>") ? text.indexOf("\n<reminder>") : -1;
  return reminders < 0 ? text : text.slice(0, reminders).trimEnd();
}

/** A file's content is not recorded. The other types are folders, and links to things on GitHub. */
function parseAttachment(item: Fields): Attachment | [] {
  const path = firstString(item, ["path", "filePath"]);
  if (item.type === "file" && path !== undefined) return { path };
  if (item.type === "selection") return { path, content: stringOf(item.text) };
  const encoded = item.type === "blob" && TEXT_TYPE.test(stringOf(item.mimeType) ?? "") && stringOf(item.data);
  return encoded ? { content: Buffer.from(encoded, "base64").toString() } : [];
}
