/** The content that Claude Code adds to a conversation without a tool call. */
import { type Fields, fieldsOf, listOf } from "../../base/mod.ts";
import { type Attachment, COMMAND_OUTPUT, commandOutput } from "../shared/records/attachments.ts";
import { contentText, firstString, stringOf } from "../shared/records/json.ts";

const OPENING_TAG = /<(ide_selection|pasted_content(?: id="\w{1,16}")?)>/g;
const SELECTION_HEADING = /^The user selected the lines \d+ to \d+ from ([^\n]+):\n/;
const SHELL_OUTPUT = /^\s*<bash-std(?:out|err)>/;
const SHELL_TAG = /<\/?bash-std(?:out|err)>/g;
const ENTITIES: Record<string, string> = { "&lt;": "<", "&gt;": ">", "&amp;": "&" };

/** What an `attachment` record brings in. Most are reminders that Claude Code wrote, and bring in nothing. */
export function listAttachments(attachment: Fields): Attachment[] {
  const { content } = attachment;
  switch (attachment.type) {
    case "directory":
      // A listing shows names only, so it reads no file.
      return [{ label: stringOf(attachment.path), content: stringOf(content) }];
    case "mcp_resource": {
      const label = [attachment.server, attachment.uri].flatMap((part) => stringOf(part) ?? []).join(":");
      return [{ label, content: contentText(fieldsOf(content).contents) }];
    }
    case "selected_lines_in_diff":
      return [{ path: stringOf(attachment.filePath), content: stringOf(content) }];
    case "nested_memory":
      return fileAttachment(fieldsOf(content));
    case "relevant_memories":
      return listOf(attachment.memories).flatMap((memory) => fileAttachment(fieldsOf(memory)));
    default:
      return fileAttachment(attachment);
  }
}

/** Any attachment that names a file and has content: a mention, a selection, a plan, a change made outside the agent. */
function fileAttachment(attachment: Fields): Attachment[] {
  const path = firstString(attachment, ["filename", "filePath", "planFilePath", "path"]);
  if (path === undefined) return [];
  const text = firstString(attachment, ["content", "snippet", "planContent", "transcript"]);
  if (text !== undefined) return [{ path, content: text }];
  const { file } = fieldsOf(attachment.content);
  if (file === undefined) return [];
  // An image or a PDF has no text.
  const { content, cells } = fieldsOf(file);
  const sources = listOf(cells).flatMap((cell) => [fieldsOf(cell).source, ...listOf(fieldsOf(cell).outputs)]);
  return [{ path, content: stringOf(content) ?? contentText(sources) }];
}

/** Separates a message's own words from what was pasted, selected in an editor, or printed by a `!` command. */
export function splitMessage(message: string): { text: string; attachments: Attachment[] } {
  if (SHELL_OUTPUT.test(message)) {
    const content = message.replace(SHELL_TAG, "\n").replace(/&(?:lt|gt|amp);/g, (entity) => ENTITIES[entity] ?? "");
    return { text: COMMAND_OUTPUT, attachments: [commandOutput(content.trim())] };
  }
  const attachments: Attachment[] = [];
  let text = "";
  let at = 0;
  for (const { 0: opening, 1: tag, index } of message.matchAll(OPENING_TAG)) {
    if (index < at) continue;
    const closing = `</${tag}>`;
    const end = message.indexOf(closing, index);
    if (end < 0) break;
    const content = message.slice(index + opening.length, end);
    const [heading = "", path] = (tag === "ide_selection" && SELECTION_HEADING.exec(content)) || [];
    attachments.push({ path, content: content.slice(heading.length) });
    text += message.slice(at, index) + (tag === "ide_selection" ? "" : "[Pasted text]");
    at = end + closing.length;
  }
  return { text: at === 0 ? message : (text + message.slice(at)).trim(), attachments };
}
