import { basename } from "node:path";
import { fieldsOf } from "../../base/mod.ts";
import { splitFileBlocks } from "../shared/entries/file-blocks.ts";
import { type Attachment, attachmentEvents } from "../shared/records/attachments.ts";
import { promptEvent } from "../shared/records/events.ts";
import { contentText } from "../shared/records/json.ts";
import type { TranscriptEntry } from "./calls.ts";
import { withoutWarning } from "./outcome.ts";

const WRITTEN_BY_RUNTIME =
  /^(?:\[[^\]\n]{0,40}\] )?(?:\[(?:Subagent Context|OpenClaw |cron:)|System: |OpenClaw runtime context|A new session was started via|Read HEARTBEAT\.md)|<<<(?:EXTERNAL_UNTRUSTED_CONTENT|BEGIN_OPENCLAW_INTERNAL_CONTEXT)/;
export const SUBAGENT_TASK = /^(?:\[[^\]\n]{0,40}\] )?\[Subagent Context\]/;
/** The path may be followed by the file's type in brackets, and by `|` and a URL. */
const MEDIA_NOTE = /^\[media attached(?: \d+\/\d+)?: ([/~][^\]\n(|]{1,1000})/gm;

export function readPrompt(entry: TranscriptEntry): undefined {
  const { message, session, events } = entry;
  const whole = withoutWarning(contentText(message.content));
  if (whole === "") return;
  const { kind = "external_user", sourceTool } = fieldsOf(message.provenance);
  const isOwner = fieldsOf(message.__openclaw).senderIsOwner !== false;
  const { text, files } = splitFileBlocks(whole);
  const identity = { key: entry.id };
  // Anyone can send a message that looks like a task, so it is believed only in a session that is known to be spawned.
  const delegated = session.spawned && (SUBAGENT_TASK.test(whole) || sourceTool === "sessions_send");
  if (!isOwner || kind !== "external_user" || WRITTEN_BY_RUNTIME.test(text)) {
    // All of such a message is outside content already, and the files that it names are only its sender's claim.
    events.push(promptEvent(entry, identity, { text: whole, human: false, delegated }));
    return;
  }
  if (text !== "") events.push(promptEvent(entry, identity, { text, human: true, delegated }));
  for (const file of listAttachments(text, files)) {
    events.push(...attachmentEvents(entry, identity, { ...file, folders: entry.state.folders }));
  }
}

/** A note gives the place where a file was saved. If it holds text, a block with the same name gives that too. */
function listAttachments(text: string, blocks: Attachment[]): Attachment[] {
  const paths = Array.from(text.matchAll(MEDIA_NOTE), ([, path = ""]) => path.trimEnd());
  const saved = new Map(paths.map((path) => [basename(path), path]));
  const withText = blocks.map(({ path, content }) => ({ path: saved.get(path ?? "") ?? path, content }));
  const known = new Set(withText.map(({ path }) => path));
  return [...withText, ...paths.filter((path) => !known.has(path)).map((path) => ({ path }))];
}
