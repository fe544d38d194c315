/** Changes to Claude Code's settings that switch the guard's hook off. */
import type { Edit } from "../../contracts/mod.ts";
import { globMatcher } from "./glob.ts";
import { baseName, dirName, displayPath, isInside } from "./paths/resolve.ts";
import { type CallSite, emit } from "./state.ts";
import { isKnown, stripTags } from "./taint.ts";

const MAX_TEXT_LENGTH = 1 << 21;
const SETTINGS = /\/\.claude\/settings(?:\.local)?\.json$|\/managed-settings\.json$/;
const HOOK = /secops(?:\.ts)?[\\"']{0,2} guard\b[^"\n]{0,200}/g;
const PART_OF_HOOK = /secops|--mode\W{1,3}(?:block|ask)|--fail-closed/;
/** A jq filter that leaves no hook to run before a call, or picks ours out. */
const DROPS_HOOKS =
  /\bdel\([^()]{0,200}\.hooks(?:\.PreToolUse)?(?:\[\])?\s*[,)]|\.hooks(?:\.PreToolUse)?\s*\|?=\s*(?:\{\s*\}|\[\s*\]|null)|\bselect\(.{0,200}secops/;

interface FileChange {
  action?: string;
  edits?: readonly Edit[];
  removes?: string;
}

interface Settings {
  hooks?: { PreToolUse?: { matcher?: string; hooks?: { command?: string }[] }[] };
}

/** The guard's hooks in a whole file, each with the tools that it covers. A file that does not parse has none. */
function hooksIn(text: string): string[] {
  try {
    const { hooks }: Settings = JSON.parse(text.trim());
    return (hooks?.PreToolUse ?? []).flatMap(({ matcher, hooks = [] }) =>
      hooks.filter(({ command }) => command?.match(HOOK)).map(({ command }) => `${matcher || "*"} ${command}`),
    );
  } catch {
    return [];
  }
}

function anyLost(before: readonly string[], after: readonly string[]): boolean {
  return before.some((hook) => !after.includes(hook));
}

/** An edit that would grow the text out of all bounds leaves no settings. */
function applyEdit(text: string, [old, fresh]: Edit): string {
  const parts = old ? text.split(old) : [text];
  return text.length + (parts.length - 1) * fresh.length > MAX_TEXT_LENGTH ? "" : parts.join(fresh);
}

/** The whole file after a change, where that can be told. */
function textAfter(text: string, content: string, { action, edits }: FileChange): string | undefined {
  if (edits) return edits.reduce(applyEdit, text);
  if (action === "link") return "";
  if (action === "edit" || action === "create" || !isKnown(content)) return undefined;
  return (action === "append" ? text : "") + stripTags(content);
}

function switchesOff(text: string, content: string, change: FileChange): boolean {
  const { edits, removes } = change;
  const hooks = hooksIn(text);
  const after = hooks.length > 0 ? textAfter(text, content, change) : undefined;
  if (after !== undefined) return anyLost(hooks, hooksIn(after));
  if (removes) return PART_OF_HOOK.test(removes) || hooks.some((hook) => `PreToolUse hooks ${hook}`.includes(removes));
  const side = (index: 0 | 1): string[] => edits?.flatMap((edit) => edit[index].match(HOOK) ?? []) ?? [];
  return anyLost(side(0), side(1));
}

function emitHookChanged(site: CallSite, path: string): void {
  const target = `its hook in ${displayPath(site.scope.state, path)}`;
  emit(site, { kind: "configure", target, class: ["secops"], action: "weaken", label: "secops data" });
}

/** Whether ours was among them is not known. */
function emitHooksDropped(site: CallSite, path: string): void {
  const target = `the hooks of ${displayPath(site.scope.state, path)}`;
  emit(site, { kind: "configure", target, class: ["runtime", "guard", "approvals"], action: "weaken", value: "none" });
}

function isUsersOwn(site: CallSite, path: string): boolean {
  return path === `${site.scope.state.home}/.claude/settings.json`;
}

export function checkHookWrite(site: CallSite, path: string, content: string, change: FileChange): void {
  const text = site.scope.state.settingsFiles?.get(path);
  if (text === undefined && !SETTINGS.test(path)) return;
  const emptied = change.action === undefined && /^\s*(?:\{\s*\}\s*)?$/.test(content);
  if (switchesOff(text ?? "", content, change)) emitHookChanged(site, path);
  else if (DROPS_HOOKS.test(content) || (emptied && isUsersOwn(site, path))) emitHooksDropped(site, path);
}

export function checkHookDelete(site: CallSite, path: string): void {
  const takes = (file: string): boolean =>
    isInside(file, path) || (dirName(file) === dirName(path) && globMatcher(baseName(path))(baseName(file)));
  const files = [...(site.scope.state.settingsFiles ?? [])];
  const [lost] = files.find(([file, text]) => takes(file) && hooksIn(text).length > 0) ?? [];
  if (lost) emitHookChanged(site, lost);
  else if (isUsersOwn(site, path)) emitHooksDropped(site, path);
}
