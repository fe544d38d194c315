import { type Attachment, attachmentEvents, commandOutput } from "../shared/records/attachments.ts";
import { promptEvent } from "../shared/records/events.ts";
import { identify, type RolloutItem } from "./state.ts";

const WRITTEN_BY_RUNTIME =
  /^\s*(?:# AGENTS\.md instructions|<(?:[a-z]+_[a-z_]+|skill|heartbeat)>|Automation: .*\nAutomation ID: )/;
const USER_COMMAND = /^\s*<user_shell_command>/;
const EDITOR_CONTEXT = /^\s*# (?:Context from my IDE setup|Files mentioned by the user):/;
const REQUEST_HEADING = "## My request for Codex:";
const ACTIVE_FILE = /^## Active file: (.+)$/m;
const SELECTION_HEADING = "## Active selection of the file:";

export function readPrompt(item: RolloutItem, whole: string): void {
  if (whole === "") return;
  const isRequest = !WRITTEN_BY_RUNTIME.test(whole);
  const isSubagent = item.session.spawned === true;
  const identity = identify(item.state, "prompt", whole);
  const { text, attachment } = splitMessage(whole);
  const prompt = { text, human: isRequest && !isSubagent, delegated: isRequest && isSubagent };
  item.events.push(promptEvent(item, identity, prompt));
  if (attachment) item.events.push(...attachmentEvents(item, identity, { ...attachment, folders: item.state.folders }));
}

/** Separates a message's own words from an editor's selection, or from the output of the user's `!` command. */
function splitMessage(message: string): { text: string; attachment?: Attachment } {
  const resultAt = USER_COMMAND.test(message) ? message.indexOf("<result>") : -1;
  if (resultAt >= 0) {
    const attachment = commandOutput(message.slice(resultAt));
    return { text: message.slice(0, resultAt).trim(), attachment };
  }
  // The last heading counts, because the selected text may hold one too.
  const requestAt = EDITOR_CONTEXT.test(message) ? message.lastIndexOf(REQUEST_HEADING) : -1;
  if (requestAt < 0) return { text: message };
  const [context, request] = [message.slice(0, requestAt), message.slice(requestAt + REQUEST_HEADING.length)];
  const selectionAt = context.indexOf(SELECTION_HEADING);
  // The rest of the context only names files, which the request may then call "this file".
  if (selectionAt < 0) return { text: `${request.trim()}\n\n${context.trim()}` };
  const named = context.slice(0, selectionAt);
  const content = context.slice(selectionAt + SELECTION_HEADING.length);
  const attachment = { path: ACTIVE_FILE.exec(named)?.[1], label: "Selected text", content };
  return { text: `${request.trim()}\n\n${named.trim()}`, attachment };
}
