/** The hook entries in one file of settings, and what their fields mean. */
import { type Fields, fieldsOf, isFields, listOf } from "../../../base/mod.ts";
import type { HookEntryFormat } from "./hook-format.ts";

const GROUP_FIELDS = ["matcher", "hooks", "sequential", "description"];
const HOOK_TYPES: unknown[] = ["command", "prompt", "agent", "http", "mcp_tool"];
const EVERY_TOOL = /^(?:\*|\^?\(?\.[*+]\)?\$?)?$/;

export interface HookEntry {
  event: string;
  /** Its index in the event's list, and then in its group. */
  position: number[];
  fields: Fields;
  /** Empty in the flat layout. */
  group: Fields;
}

export function listEntries({ layout }: HookEntryFormat, settings: Fields): HookEntry[] {
  return Object.entries(fieldsOf(settings.hooks)).flatMap(([event, items]) =>
    listOf(items)
      .map(fieldsOf)
      .flatMap((item, index): HookEntry[] =>
        layout === "flat"
          ? [{ event, position: [index], fields: item, group: {} }]
          : listOf(item.hooks).map((hook, at) => ({
              event,
              position: [index, at],
              fields: fieldsOf(hook),
              group: item,
            })),
      ),
  );
}

export function commandOf({ commandFields }: HookEntryFormat, fields: Fields): string | undefined {
  const command = commandFields.map((name) => fields[name]).find((value) => value !== undefined);
  return typeof command === "string" ? command : undefined;
}

/** Undefined if the entry sets none, and 0 if it is not a number. */
export function timeoutOf({ timeout }: HookEntryFormat, fields: Fields): number | undefined {
  const value = fields[timeout.field];
  if (value === undefined) return undefined;
  return typeof value === "number" ? (timeout.toSeconds?.(value) ?? value) : 0;
}

export function failsClosed({ failClosed }: HookEntryFormat, fields: Fields): boolean {
  return failClosed !== undefined && fields[failClosed[0]] === failClosed[1];
}

/** Undefined if it matches every tool. */
export function matcherOf({ fields, group }: Pick<HookEntry, "fields" | "group">): string | undefined {
  const matcher = group.matcher ?? fields.matcher ?? "";
  if (typeof matcher !== "string") return JSON.stringify(matcher);
  return EVERY_TOOL.test(matcher) ? undefined : matcher;
}

/** Whether the second matcher covers all that the first does. Only lists of alternatives are compared. */
export function coversMatcher(before: string | undefined, after: string | undefined): boolean {
  if (after === undefined || after === before) return true;
  if (before === undefined || !/^[\w.|-]+(?:\.\*[\w.|-]*)*$/.test(after)) return false;
  return before.split("|").every((name) => after.split("|").includes(name));
}

/** The fields that may keep the hook from running or from blocking: any that is not known to be harmless. */
export function findRiskyFields(
  format: HookEntryFormat,
  { fields, group }: Pick<HookEntry, "fields" | "group">,
): string[] {
  const { commandFields, harmlessFields, timeout, failClosed, layout } = format;
  const command = commandOf(format, fields);
  const known = [...harmlessFields, timeout.field, failClosed?.[0], "type", layout === "flat" && "matcher"];
  const isHarmless = ([name, value]: [string, unknown]): boolean =>
    known.includes(name) ||
    (commandFields.includes(name) && value === command) ||
    (/^(?:async|asyncRewake|once)$/.test(name) && value === false);
  return [
    ...Object.entries(fields).flatMap((field) => (isHarmless(field) ? [] : field[0])),
    ...Object.keys(group).filter((name) => !GROUP_FIELDS.includes(name)),
  ];
}

/** Whether every hook in a file has the shape that the runtime expects. */
export function isWellFormed(format: HookEntryFormat, settings: Fields): boolean {
  const { hooks = {} } = settings;
  const isOptional = (value: unknown, type: string): boolean => value === undefined || typeof value === type;
  const isItem = (item: unknown): boolean =>
    isFields(item) && isOptional(item.matcher, "string") && (format.layout === "flat" || Array.isArray(item.hooks));
  const isEntry = ({ fields }: HookEntry): boolean => {
    const { type = format.typeIsOptional ? "command" : undefined } = fields;
    const [name = "", value] = format.failClosed ?? [];
    return (
      HOOK_TYPES.includes(type) &&
      (type !== "command" || commandOf(format, fields) !== undefined || typeof fields.powershell === "string") &&
      (timeoutOf(format, fields) ?? 1) > 0 &&
      isOptional(fields[name], typeof value) &&
      ["name", "description", "statusMessage"].every((label) => isOptional(fields[label], "string"))
    );
  };
  return (
    isFields(hooks) &&
    Object.entries(hooks).every(([event, items]) => (Array.isArray(items) ? items.every(isItem) : event === "state")) &&
    listEntries(format, settings).every(isEntry)
  );
}
