/** The parts that all hook protocols build their events from. */
import { type Fields, isFields } from "../../../base/mod.ts";
import type { AgentEvent } from "../../../contracts/mod.ts";
import type { RuntimeContext } from "../../runtime-context.ts";
import { parseArguments } from "../records/arguments.ts";
import type { EventOrigin } from "../records/events.ts";
import { stringOf } from "../records/json.ts";
import type { SessionFolders } from "../records/session-folders.ts";
import type { HookEvent, HookOrigin, ParseContext } from "./protocol.ts";

const MAX_NAME_LENGTH = 60;
const MAX_DEPTH = 8;
const MENTION = /(?<![\w@])@(?:"([^"\n]{1,4096})"|((?:\\ |[^\s"]){1,4096}))/g;
const LINE_RANGE = /#L?\d+(?:-L?\d+)?$/;
const PUNCTUATION = /[.,;:!?)\]'`]{1,4}$/;

export function unreadable(problem: string): Error {
  return new Error(`Cannot read the hook's input: ${problem}`);
}

/** An event that says nothing to the guard is ignored only if it is known, since a new one may announce a call. */
export function ignoreKnown(name: unknown, known: string): HookEvent {
  if (typeof name !== "string") throw unreadable("it does not name its event");
  if (known.split(/\s+/).includes(name)) return { kind: "ignored" };
  throw unreadable(`the event "${name.slice(0, MAX_NAME_LENGTH)}" is unknown`);
}

export function requireTool(fields: Fields, name: string): string {
  const tool = stringOf(fields[name]);
  if (tool === undefined) throw unreadable(`it has no ${name}`);
  return tool;
}

export function requireText(fields: Fields, name: string): string {
  const text = fields[name];
  if (typeof text !== "string") throw unreadable(`it has no ${name}`);
  return text;
}

/** A call without its arguments would be judged harmless, whatever it does. */
export function requireArguments(fields: Fields, name: string): Fields {
  const value = fields[name];
  if (value === undefined) throw unreadable(`it has no ${name}`);
  const isObject = isFields(value) || value === null || (typeof value === "string" && /^\s*(?:\{|$)/.test(value));
  if (!isObject) throw unreadable(`its ${name} is not an object`);
  return parseArguments(value);
}

/** What the readers' functions for prompts take, in place of a transcript's record. */
export function promptOrigin(
  { session, thread = "", parent, cwd }: HookOrigin,
  { context, folders }: ParseContext,
): EventOrigin & { context: RuntimeContext; folders: SessionFolders; events: AgentEvent[] } {
  context.setWorkingFolder(folders, cwd);
  const ref = { runtime: context.runtime, id: session, thread, ...(parent !== undefined && { parent, spawned: true }) };
  return { session: ref, time: 0, locator: "", context, folders, events: [] };
}

/** Each path that an `@` in a request may name. The guard can look whether the file exists, so this guesses freely. */
export function listMentions(events: readonly AgentEvent[]): string[] {
  const texts = events.flatMap((event) => (event.kind === "prompt" ? event.text : []));
  return [...texts.join("\n").matchAll(MENTION)].flatMap(([, quoted, bare = ""]) => {
    const path = quoted ?? bare.replaceAll("\\ ", " ");
    return [...new Set([path, path.replace(PUNCTUATION, "").replace(LINE_RANGE, "")])];
  });
}

/** All the strings in a result whose shape is not known. */
export function collectText(value: unknown, depth = 0): string {
  if (typeof value === "string") return value;
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH) return "";
  return Object.values(value)
    .map((item) => collectText(item, depth + 1))
    .filter((text) => text !== "")
    .join("\n");
}
