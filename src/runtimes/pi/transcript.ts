import type { Fields } from "../../base/mod.ts";
import type { RuntimeContext } from "../runtime.ts";
import { transcriptName } from "../shared/discovery/paths.ts";
import { splitFileBlocks } from "../shared/entries/file-blocks.ts";
import { type Entry, entryParser } from "../shared/entries/parser.ts";
import { type Attachment, attachmentEvents, commandOutput } from "../shared/records/attachments.ts";
import { promptEvent } from "../shared/records/events.ts";
import { parseRecordId, shortHash } from "../shared/records/hash.ts";
import { contentText, firstString, stringOf } from "../shared/records/json.ts";
import { type Parser, SKIP_REASONS } from "../shared/records/parser.ts";
import { isShared, readCall, readResult, type State } from "./calls.ts";

const SKILL_OPENING = /^<skill name="[^"\n]*" location="([^"\n]+)">\n/;
const SKILL_CLOSING = "\n</skill>";

const ROLES = new Map([
  ["user", readPrompt],
  ["bashExecution", readTypedCommand],
  ["toolResult", readResult],
]);

/** A session's file is named `<time>_<ID>.jsonl`. The path may be another machine's. */
export function sessionIdFromPath(path: string): string {
  return transcriptName(path.replaceAll("\\", "/")).replace(/^\d{4}-[\dT-]+Z_/, "");
}

/** Reads a pi session of any version. `fallbackId` is its ID if no header gives one. */
export function piParser(context: RuntimeContext, fallbackId: string, saved: object | undefined): Parser {
  const state = (saved as State | undefined) ?? { time: 0, folders: {}, details: {}, pending: [] };

  function readHeader(header: Fields): void {
    const id = parseRecordId(header.id);
    if (id !== state.id) Object.assign(state, { id, folders: {}, details: {}, pending: [] });
    const parent = firstString(header, ["parentSession", "branchedFrom"]);
    state.parent = parent === undefined ? undefined : parseRecordId(sessionIdFromPath(parent));
  }

  return entryParser(context, state, {
    readHeader,
    sessionOf: () => {
      const { id = fallbackId, parent, details } = state;
      return { runtime: context.runtime, id, parent, thread: "", details };
    },
    entryId,
    modelOf: ({ model }) => model,
    readCall,
    roles: ROLES,
  });
}

/**
 * An entry's own ID is of no use: version 1 has none, and gets random ones when pi upgrades the file. Its time changes
 * in an early release's fork. The message stays the same in both.
 */
function entryId(record: Fields, { role, timestamp = record.timestamp, content, command }: Fields): string {
  // A result takes its key from its call.
  return role === "toolResult" ? "" : shortHash(JSON.stringify([timestamp, content, command]));
}

function readPrompt(entry: Entry<State>): string | undefined {
  const { skill, rest } = splitSkill(contentText(entry.message.content));
  const { text, files } = splitFileBlocks(rest);
  addPrompt(entry, text, [...skill, ...files]);
  return undefined;
}

/** `/skill:name` is replaced by the skill's file, which is followed by what else the user typed. */
function splitSkill(prompt: string): { skill: Attachment[]; rest: string } {
  const opening = SKILL_OPENING.exec(prompt);
  const end = opening ? prompt.lastIndexOf(SKILL_CLOSING) : -1;
  if (!opening || end < 0) return { skill: [], rest: prompt };
  const skill = { path: opening[1], content: prompt.slice(opening[0].length, end) };
  return { skill: [skill], rest: prompt.slice(end + SKILL_CLOSING.length).trim() };
}

function readTypedCommand(entry: Entry<State>): string | undefined {
  const { command, output, excludeFromContext } = entry.message;
  if (typeof command !== "string") return SKIP_REASONS.malformed;
  // After `!!`, the model sees neither.
  if (excludeFromContext === true) return undefined;
  const content = stringOf(output);
  addPrompt(entry, `!${command}`, content === undefined ? [] : [commandOutput(content)]);
  return undefined;
}

function addPrompt(entry: Entry<State>, text: string, attachments: Attachment[]): void {
  const identity = { key: entry.id, shared: isShared(entry) };
  const { events, state } = entry;
  if (text !== "") events.push(promptEvent(entry, identity, { text, human: true }));
  for (const file of attachments)
    events.push(...attachmentEvents(entry, identity, { ...file, folders: state.folders }));
}
