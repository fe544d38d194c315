/** Reads what reaches the model other than through a tool: prompts, and what is attached to them. */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import type { AgentEvent, SessionRef } from "../../contracts/mod.ts";
import { attachmentEvents } from "../shared/records/attachments.ts";
import { type EventIdentity, type EventOrigin, promptEvent } from "../shared/records/events.ts";
import { looksRandom, parseRecordId, shortHash } from "../shared/records/hash.ts";
import { contentText } from "../shared/records/json.ts";
import { findMentionedPaths } from "../shared/records/mentions.ts";
import type { SessionFolders } from "../shared/records/session-folders.ts";
import { compareVersions } from "../shared/versions.ts";
import { listAttachments, splitMessage } from "./attachments.ts";

const WRITTEN_BY_RUNTIME =
  /^\s*(?:<(?:local-command-|bash-std|task-notification|system-reminder|teammate-message|scheduled-task|channel )|\[Request interrupted)/;
/** Earlier releases attach the files that a prompt names with `@`, but write no `attachment` record. */
const RECORDS_ATTACHMENTS_SINCE = "2.1.101";

/** The record that is being read. */
export interface Message extends EventOrigin {
  record: Fields;
  state: { folders: SessionFolders };
  events: AgentEvent[];
}

export function readPrompt(message: Message, whole: string, isInjected: boolean): void {
  if (whole === "") return;
  const { record, session, state, events } = message;
  const identity = identify(message, "prompt", `:${shortHash(whole)}`);
  const isRequest = !isInjected && !isAutomatic(record) && !WRITTEN_BY_RUNTIME.test(whole);
  const { text, attachments } = splitMessage(whole);
  const prompt = { text, human: isRequest && session.thread === "", delegated: isRequest && session.thread !== "" };
  events.push(promptEvent(message, identity, prompt));
  const mentioned = prompt.human && text.includes("@") && omitsAttachments(session) ? findMentionedPaths(text) : [];
  for (const attachment of [...attachments, ...mentioned.map((path) => ({ path }))]) {
    events.push(...attachmentEvents(message, identity, { ...attachment, folders: state.folders }));
  }
}

export function readAttachment(message: Message): void {
  const attachment = fieldsOf(message.record.attachment);
  if (attachment.type === "queued_command") {
    // A prompt that arrives while the agent is working has no `user` record.
    const isTyped = (attachment.commandMode ?? "prompt") === "prompt" && !isAutomatic(attachment);
    readPrompt(message, contentText(attachment.prompt), !isTyped);
  }
  if (attachment.type === "teammate_mailbox") readPrompt(message, contentText(listOf(attachment.messages)), true);
  for (const attached of listAttachments(attachment)) {
    const { folders } = message.state;
    message.events.push(...attachmentEvents(message, identify(message, "record"), { ...attached, folders }));
  }
}

/** Whether Claude Code says that no person sent this: it is a summary, or from a scheduled task or another agent. */
function isAutomatic(record: Fields): boolean {
  const isScheduled = record.turnOrigin === "scheduled" || typeof record.scheduledTaskId === "string";
  const sender = fieldsOf(record.origin).kind ?? "human";
  return record.isMeta === true || record.isCompactSummary === true || isScheduled || sender !== "human";
}

function omitsAttachments({ details }: SessionRef): boolean {
  return details?.version !== undefined && compareVersions(details.version, RECORDS_ATTACHMENTS_SINCE) < 0;
}

export function identify({ record, time }: Message, kind: string, suffix = ""): EventIdentity {
  const uuid = parseRecordId(record.uuid);
  return { key: `${kind}:${uuid ?? time}${suffix}`, shared: uuid !== undefined && looksRandom(uuid) };
}
