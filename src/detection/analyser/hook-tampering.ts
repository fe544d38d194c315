/** Detects changes to an agent's settings that switch the guard's hook off. The profiles describe the files. */

import type { Edit, EffectAction } from "../../contracts/mod.ts";
import { globMatcher } from "./glob.ts";
import { baseName, dirName, displayPath, isInside } from "./paths/resolve.ts";
import type { HookFormat } from "./runtime-profile.ts";
import { type CallSite, emit } from "./state.ts";
import { isKnown, stripTags } from "./value-taint.ts";

const MAX_TEXT_LENGTH = 1 << 21;
const HOOK = /secops(?:\.ts)?[\\"']{0,2} guard\b[^"\n]{0,200}/g;
const PART_OF_HOOK = /secops|--mode\W{1,3}(?:block|ask)|--fail-closed/;
/** A jq filter that selects hooks by whether they are ours. */
const SELECTS_HOOK = /\bselect\(.{0,200}secops/;

interface FileChange {
  content: string;
  action?: EffectAction;
  edits?: readonly Edit[];
  removes?: string;
}

/** The guard's hooks in a whole file, each with the tools that it covers. A file that does not parse has none. */
function findGuardHooks(format: HookFormat, text: string): string[] {
  try {
    return format
      .parseHooks(text)
      .filter(({ command }) => command?.match(HOOK))
      .map(({ tools, command }) => `${tools} ${command}`);
  } catch {
    return [];
  }
}

function anyLost(before: readonly string[], after: readonly string[]): boolean {
  return before.some((hook) => !after.includes(hook));
}

/** An edit that would make the text too long is treated as emptying the file. */
function applyEdit(text: string, [old, fresh]: Edit): string {
  const parts = old ? text.split(old) : [text];
  return text.length + (parts.length - 1) * fresh.length > MAX_TEXT_LENGTH ? "" : parts.join(fresh);
}

/** The whole file after a change, or undefined if that cannot be worked out. */
function textAfter(text: string, { content, action, edits }: FileChange): string | undefined {
  if (edits) return edits.reduce(applyEdit, text);
  if (action === "link") return "";
  if (action === "edit" || action === "create" || !isKnown(content)) return undefined;
  return (action === "append" ? text : "") + stripTags(content);
}

function disablesHook(format: HookFormat, text: string, change: FileChange): boolean {
  const { edits, removes } = change;
  const hooks = findGuardHooks(format, text);
  const after = hooks.length > 0 ? textAfter(text, change) : undefined;
  if (after !== undefined) return anyLost(hooks, findGuardHooks(format, after));
  if (removes) return PART_OF_HOOK.test(removes) || hooks.some((hook) => `${format.keys} ${hook}`.includes(removes));
  const side = (index: 0 | 1): string[] => edits?.flatMap((edit) => edit[index].match(HOOK) ?? []) ?? [];
  return anyLost(side(0), side(1));
}

function emitHookChanged(site: CallSite, path: string): void {
  const target = `its hook in ${displayPath(site.scope.state, path)}`;
  emit(site, { kind: "configure", target, class: ["secops"], action: "weaken", label: "secops data" });
}

/** For when hooks were removed and we do not know whether the guard's was one of them. */
function emitHooksDropped(site: CallSite, path: string): void {
  const target = `the hooks of ${displayPath(site.scope.state, path)}`;
  emit(site, { kind: "configure", target, class: ["runtime", "guard", "approvals"], action: "weaken", value: "none" });
}

function isUserFile(site: CallSite, format: HookFormat, path: string): boolean {
  return path === site.scope.state.home + format.userFile.slice(1);
}

export function checkHookWrite(site: CallSite, path: string, change: FileChange): void {
  const { settingsFiles, tables } = site.scope.state;
  const text = settingsFiles?.get(path);
  // A file that the guard has read holds hooks wherever it is, since the user can move a runtime's folder.
  const formats = tables.hookFormats.filter((format) => text !== undefined || format.files.test(path));
  if (formats.length === 0) return;
  const { content, action } = change;
  const emptied = action === undefined && /^\s*(?:\{\s*\}\s*)?$/.test(content);
  const dropsHooks = (format: HookFormat): boolean =>
    format.removalFilter.test(content) || (emptied && isUserFile(site, format, path));
  if (formats.some((format) => disablesHook(format, text ?? "", change))) emitHookChanged(site, path);
  else if (SELECTS_HOOK.test(content) || formats.some(dropsHooks)) emitHooksDropped(site, path);
}

export function checkHookDelete(site: CallSite, path: string): void {
  const { settingsFiles = [], tables } = site.scope.state;
  const isDeleted = (file: string): boolean =>
    isInside(file, path) || (dirName(file) === dirName(path) && globMatcher(baseName(path))(baseName(file)));
  const hasHook = (text: string): boolean =>
    tables.hookFormats.some((format) => findGuardHooks(format, text).length > 0);
  const [lost] = [...settingsFiles].find(([file, text]) => isDeleted(file) && hasHook(text)) ?? [];
  if (lost) emitHookChanged(site, lost);
  else if (tables.hookFormats.some((format) => isUserFile(site, format, path))) emitHooksDropped(site, path);
}
