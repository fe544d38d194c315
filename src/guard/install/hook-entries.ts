/** Makes our entries under `hooks` in a settings text exactly the wanted ones, and touches no others. */
import { type Fields, fieldsOf, isFields, listOf } from "../../base/mod.ts";
import type { OriginalState } from "./installations.ts";
import {
  appendMember,
  endOf,
  findNode,
  insideOf,
  type JsonPath,
  lineBreakOf,
  parseDocument,
  removeMember,
  replaceMember,
  splice,
  valueAt,
} from "./json-edits.ts";

export interface WantedHooks {
  /** One entry for each event's list: a handler, or a group of one handler under `hooks`. */
  entries: Record<string, Fields>;
  /** Top-level settings without which the agent does not read the file. */
  required: Fields;
}

export interface EntryChange {
  change: "add" | "remove";
  /** Such as `hooks.PreToolUse`. */
  at: string;
  value: unknown;
}

export interface EditedHooks {
  /** Undefined if the file should not exist. */
  text: string | undefined;
  original: OriginalState;
  changes: EntryChange[];
}

interface Options {
  isOurs(handler: Fields): boolean;
  /** From an earlier installation in this file. */
  original: OriginalState | undefined;
}

/** An edit in progress. */
interface Edit extends EditedHooks, Pick<Options, "isOurs"> {
  text: string;
}

function pointerTo(path: JsonPath): string {
  return path.map((step) => `/${step}`).join("");
}

function append(edit: Edit, path: JsonPath, member: { key?: string; value: unknown }): void {
  const container = findNode(edit.text, path);
  const expected = member.key === undefined ? "array" : "object";
  if (container?.type !== expected) {
    throw new SyntaxError(
      `${path.join(".") || "its top level"} is not ${expected === "array" ? "a list" : "an object"}`,
    );
  }
  const inside = edit.text.slice(...insideOf(container));
  if (inside.trim() === "") edit.original.empty = { ...edit.original.empty, [pointerTo(path)]: inside };
  edit.text = appendMember(edit.text, container, member);
}

function addEntry(edit: Edit, event: string, entry: Fields): void {
  if (findNode(edit.text, ["hooks", event])) append(edit, ["hooks", event], { value: entry });
  else if (findNode(edit.text, ["hooks"])) append(edit, ["hooks"], { key: event, value: [entry] });
  else append(edit, [], { key: "hooks", value: { [event]: [entry] } });
  edit.changes.push({ change: "add", at: `hooks.${event}`, value: entry });
}

function isBlank(text: string, path: JsonPath): boolean {
  const container = findNode(text, path);
  return container !== undefined && text.slice(...insideOf(container)).trim() === "";
}

/** A container that this leaves empty is removed too, unless it was there, empty, before we came. */
function remove(edit: Edit, path: JsonPath): void {
  const node = findNode(edit.text, path);
  if (!node) return;
  edit.text = removeMember(edit.text, node);
  const parent = path.slice(0, -1);
  const container = findNode(edit.text, parent);
  if (!container || !isBlank(edit.text, parent)) return;
  const inside = edit.original.empty?.[pointerTo(parent)];
  if (inside !== undefined || parent.length === 0) edit.text = splice(edit.text, insideOf(container), inside);
  else remove(edit, parent);
}

/** Where our handlers are in an event's list. A group that holds nothing else counts as one. */
function findOurs({ text, isOurs }: Edit, event: string): JsonPath[] {
  return listOf(valueAt(text, ["hooks", event])).flatMap((entry, index): JsonPath[] => {
    const path = ["hooks", event, index];
    const handlers = listOf(fieldsOf(entry).hooks).map(fieldsOf);
    if (isOurs(fieldsOf(entry)) || (handlers.length > 0 && handlers.every(isOurs))) return [path];
    return handlers.flatMap((handler, at) => (isOurs(handler) ? [[...path, "hooks", at]] : []));
  });
}

/** Replaces ours where it stands, because Codex trusts each hook by its position. */
function setEntry(edit: Edit, event: string, wanted: Fields | undefined): void {
  const at = `hooks.${event}`;
  const ours = findOurs(edit, event);
  const kept = wanted && ours.find((path) => path.length === 3);
  const node = kept && findNode(edit.text, kept);
  const old = kept && valueAt(edit.text, kept);
  if (wanted && !node) addEntry(edit, event, wanted);
  else if (node && !Bun.deepEquals(old, wanted)) {
    edit.text = replaceMember(edit.text, node, wanted);
    edit.changes.push({ change: "remove", at, value: old }, { change: "add", at, value: wanted });
  }
  for (const path of ours.filter((found) => found !== kept).reverse()) {
    edit.changes.push({ change: "remove", at, value: valueAt(edit.text, path) });
    remove(edit, path);
  }
}

function setEntries(edit: Edit, entries: WantedHooks["entries"]): void {
  const present = Object.keys(fieldsOf(valueAt(edit.text, ["hooks"])));
  for (const event of new Set([...Object.keys(entries), ...present])) {
    setEntry(edit, event, Object.hasOwn(entries, event) ? entries[event] : undefined);
  }
}

function hasHooks(text: string): boolean {
  return Object.values(fieldsOf(valueAt(text, ["hooks"]))).some((list) => listOf(list).length > 0);
}

/** Throws a `SyntaxError` if the text is not JSON, or has something else where the hooks belong. */
export function addHooks(text: string | undefined, { entries, required }: WantedHooks, options: Options): EditedHooks {
  const isBlankFile = parseDocument(text ?? "") === undefined;
  const file = text === undefined ? "missing" : isBlankFile ? "blank" : "present";
  const edit: Edit = { text: text ?? "", original: { file, ...options.original }, changes: [], isOurs: options.isOurs };
  if (isBlankFile) edit.text += `${/[^\n]$/.test(edit.text) ? lineBreakOf(edit.text) : ""}{}${lineBreakOf(edit.text)}`;
  for (const [key, value] of Object.entries(required).filter(([key]) => !findNode(edit.text, [key]))) {
    append(edit, [], { key, value });
    edit.original.addedKeys = [...(edit.original.addedKeys ?? []), key];
    edit.original.hadHooks = hasHooks(edit.text);
    edit.changes.push({ change: "add", at: key, value });
  }
  setEntries(edit, entries);
  return edit;
}

/** Without `original`, a file that held nothing but our hooks and the `required` settings is taken to be of our making. */
export function removeHooks(text: string, required: Fields, options: Options): EditedHooks {
  const original = options.original ?? { file: "missing", addedKeys: Object.keys(required) };
  const edit: Edit = { text, original, changes: [], isOurs: options.isOurs };
  setEntries(edit, {});
  const settings = valueAt(edit.text, []);
  if (edit.changes.length === 0 || !isFields(settings)) return edit;
  // Hooks that the user has added since depend on these keys too.
  const keys = original.addedKeys ?? [];
  const isUnused = options.original
    ? original.hadHooks || !hasHooks(edit.text)
    : Object.keys(settings).every((key) => keys.includes(key));
  if (isUnused) for (const key of keys) remove(edit, [key]);

  const root = findNode(edit.text, []);
  if (original.file === "present" || !root || !isBlank(edit.text, [])) return edit;
  const rest = edit.text.slice(0, root.offset) + edit.text.slice(endOf(root)).replace(/^\r?\n/, "");
  return { ...edit, text: original.file === "missing" && rest.trim() === "" ? undefined : rest };
}
