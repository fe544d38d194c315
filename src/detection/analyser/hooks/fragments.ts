/** Judges a change to hook settings from the call alone, where the rest of the file is not in view. */
import type { Fields } from "../../../base/mod.ts";
import type { Edit } from "../../../contracts/mod.ts";
import { type ConfigNode, parseBracketed, walkConfig } from "../autorun/config-tree.ts";
import { isShorterTimeout } from "./compare.ts";
import { commandOf, coversMatcher, failsClosed, findRiskyFields, matcherOf, timeoutOf } from "./entries.ts";
import { steersHook } from "./environment.ts";
import { findWeakerCommand, type GuardCommand, mentionsGuard, parseGuardCommand } from "./guard-command.ts";
import type { HookEntryFormat, HookFormat } from "./hook-format.ts";
import { valueOfNode } from "./settings-text.ts";

const MAX_COMPARED = 32;
const GUARD_FLAGS = /--(?:mode[ =](?:block|ask)|fail-closed|severity[ =]\w)/;
/** The runs of text between the quotes of JSON. A fragment may start inside a string, so both sides are taken. */
const BETWEEN_QUOTES = /(?:[^"\\\n]|\\.)+/g;
const CONDITIONS = /^(?:async\w*|if|once|enabled|disabled)$/;

/** The guard's commands in a fragment. Where it shows only their flags, the rest is made up. */
function findCommands(text: string, flagsOnly: boolean): GuardCommand[] {
  const runs = (text.match(BETWEEN_QUOTES) ?? []).map((run) => run.replace(/\\(["\\/])/g, "$1"));
  const lines = flagsOnly
    ? runs.filter((run) => run.includes("--")).map((run) => `secops guard ${run.slice(run.indexOf("--"))}`)
    : runs;
  return lines.flatMap((line) => parseGuardCommand(line) ?? []).slice(0, MAX_COMPARED);
}

function findWeakerCommands([before, after]: Edit): string | undefined {
  const flagsOnly = !mentionsGuard(before);
  if (flagsOnly && !GUARD_FLAGS.test(before)) return undefined;
  const [old, fresh] = [findCommands(before, flagsOnly), findCommands(after, flagsOnly)];
  for (const command of old) {
    const isAsGood = (other: GuardCommand): boolean =>
      JSON.stringify(other) === JSON.stringify(command) || !findWeakerCommand(command, other);
    if (fresh.filter(isAsGood).length < old.filter(isAsGood).length)
      return fresh.map((other) => findWeakerCommand(command, other)).find(Boolean) ?? "it is removed";
  }
  return undefined;
}

interface PartialEntry {
  fields: Fields;
  group: Fields;
  event?: string;
  /** Its command is in view, and is the guard's. */
  isOurs: boolean;
}

function plainFields(node: ConfigNode | undefined): Fields {
  return Object.fromEntries(
    node?.children.flatMap((child) => (child.key ? [[child.key, valueOfNode(child)]] : [])) ?? [],
  );
}

/** The entries that are the guard's, and those for the call event whose command is out of view. */
function findEntries(format: HookFormat, layout: HookEntryFormat, text: string): PartialEntry[] {
  const entries: PartialEntry[] = [];
  const parents = new Map<ConfigNode, ConfigNode>();
  walkConfig(parseBracketed(text), (node, name) => {
    for (const child of node.children) parents.set(child, node);
    if (node.key !== "" || entries.length >= MAX_COMPARED) return;
    const event = /(?:^|\.)(?!hooks\b)(\w+)(?:\.hooks)?$/.exec(name)?.[1];
    const own = plainFields(node);
    const list = parents.get(node);
    const isGroup = layout.layout === "grouped" && list?.key !== "hooks" && ("matcher" in own || "hooks" in own);
    if (isGroup && node.children.some(({ key, children }) => key === "hooks" && children.length > 0)) return;
    const fields = isGroup ? {} : own;
    const { matcher } = isGroup ? own : plainFields(list && parents.get(list));
    const command = commandOf(layout, fields);
    const isOurs = command !== undefined && mentionsGuard(command);
    if (isOurs || (command === undefined && event === format.callEvent && node.value === undefined))
      entries.push({ fields, group: { matcher }, event, isOurs });
  });
  return entries;
}

function findWeakerEntry(
  format: HookFormat,
  layout: HookEntryFormat,
  old: PartialEntry,
  fresh: PartialEntry,
): string | undefined {
  const had = findRiskyFields(layout, old);
  const field = findRiskyFields(layout, fresh).find(
    (name) => !had.includes(name) && (fresh.isOurs || CONDITIONS.test(name)),
  );
  if (field) return `it has the field "${field}"`;
  if (old.event !== undefined && format.events.includes(old.event) && fresh.event !== old.event)
    return `${old.event} no longer runs it`;
  if (failsClosed(layout, old.fields) && !failsClosed(layout, fresh.fields)) return "it no longer fails closed";
  // People often narrow their own hooks, so the rest counts only for one that is known to be the guard's.
  if (!old.isOurs) return undefined;
  if (old.fields.type === "command" && (fresh.fields.type ?? "command") !== "command") return "its type is not command";
  if (!coversMatcher(matcherOf(old), matcherOf(fresh))) return "it covers fewer tools";
  const [before, after] = [timeoutOf(layout, old.fields), timeoutOf(layout, fresh.fields)];
  return isShorterTimeout(format, before, after) ? "its timeout is shorter" : undefined;
}

/** What an edit takes from the guard's hook. With `orUnknown`, also from a hook whose command it does not show. */
export function findWeakerFragment(format: HookFormat, edit: Edit, orUnknown: boolean): string | undefined {
  const layout = format.entry;
  const command = findWeakerCommands(edit);
  if (command || !layout) return command;
  const [before = [], after = []] = edit.map((text) => findEntries(format, layout, text));
  for (const old of before.filter(({ isOurs }) => isOurs || orUnknown)) {
    const losses = after
      .filter(({ isOurs }) => isOurs === old.isOurs)
      .map((fresh) => findWeakerEntry(format, layout, old, fresh));
    if (losses.length > 0 && !losses.includes(undefined)) return losses[0];
  }
  return undefined;
}

/** The settings in a text that name secops to switch it off or to steer it, and so show that it is there. */
export function findSettingsAgainstGuard(format: HookFormat, text: string): string[] {
  const found: string[] = [];
  if (!/secops/i.test(text)) return found;
  const names = [format.locate({ env: {}, home: "~" })[0].path, "secops"];
  walkConfig(parseBracketed(text), (node, name) => {
    const variable = node.key.replace(/^env\./, "");
    if (variable.startsWith("SECOPS_") && steersHook(format, variable, node.value))
      found.push(`its ${variable} changes`);
    for (const { name: setting, isOff } of node.key ? (format.switches ?? []) : []) {
      const value = `.${setting}`.endsWith(`.${name}`) && valueOfNode(node);
      if (
        Array.isArray(value) &&
        isOff(value, [...names, ...value.filter((item) => typeof item === "string" && mentionsGuard(item))])
      )
        found.push(`it is switched off by ${setting}`);
    }
  });
  return found;
}
