/** Changes to Claude Code's settings that switch the guard's hook off. */
import type { Edit } from "../../contracts/mod.ts";
import { expansionOf } from "./glob.ts";
import { isKnown, withoutTraces } from "./marks.ts";
import { baseName, displayPath, folderOf, isInside } from "./paths/resolve.ts";
import { emit, type Site } from "./world.ts";

const MOST_TEXT = 1 << 21;
const SETTINGS = /\/\.claude\/settings(?:\.local)?\.json$|\/managed-settings\.json$/;
const HOOK = /secops(?:\.ts)?[\\"']{0,2} guard\b[^"\n]{0,200}/g;
const PART_OF_HOOK = /secops|--mode\W{1,3}(?:block|ask)|--fail-closed/;
/** A jq filter that leaves no hook to run before a call, or picks ours out. */
const DROPS_HOOKS =
  /\bdel\([^()]{0,200}\.hooks(?:\.PreToolUse)?(?:\[\])?\s*[,)]|\.hooks(?:\.PreToolUse)?\s*\|?=\s*(?:\{\s*\}|\[\s*\]|null)|\bselect\(.{0,200}secops/;

interface Change {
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
function applied(text: string, [old, fresh]: Edit): string {
  const parts = old ? text.split(old) : [text];
  return text.length + (parts.length - 1) * fresh.length > MOST_TEXT ? "" : parts.join(fresh);
}

/** The whole file after a change, where that can be told. */
function textAfter(text: string, content: string, { action, edits }: Change): string | undefined {
  if (edits) return edits.reduce(applied, text);
  if (action === "link") return "";
  if (action === "edit" || action === "create" || !isKnown(content)) return undefined;
  return (action === "append" ? text : "") + withoutTraces(content);
}

function switchesOff(text: string, content: string, change: Change): boolean {
  const { edits, removes } = change;
  const hooks = hooksIn(text);
  const after = hooks.length > 0 ? textAfter(text, content, change) : undefined;
  if (after !== undefined) return anyLost(hooks, hooksIn(after));
  if (removes) return PART_OF_HOOK.test(removes) || hooks.some((hook) => `PreToolUse hooks ${hook}`.includes(removes));
  const side = (index: 0 | 1): string[] => edits?.flatMap((edit) => edit[index].match(HOOK) ?? []) ?? [];
  return anyLost(side(0), side(1));
}

function hookChanged(site: Site, path: string): void {
  const target = `its hook in ${displayPath(site.scope.world, path)}`;
  emit(site, { kind: "configure", target, class: ["secops"], action: "weaken", label: "secops data" });
}

/** Whether ours was among them is not known. */
function hooksDropped(site: Site, path: string): void {
  const target = `the hooks of ${displayPath(site.scope.world, path)}`;
  emit(site, { kind: "configure", target, class: ["runtime", "guard", "approvals"], action: "weaken", value: "none" });
}

function isUsersOwn(site: Site, path: string): boolean {
  return path === `${site.scope.world.home}/.claude/settings.json`;
}

export function noteHookWrite(site: Site, path: string, content: string, change: Change): void {
  const text = site.scope.world.settingsFiles?.get(path);
  if (text === undefined && !SETTINGS.test(path)) return;
  const emptied = change.action === undefined && /^\s*(?:\{\s*\}\s*)?$/.test(content);
  if (switchesOff(text ?? "", content, change)) hookChanged(site, path);
  else if (DROPS_HOOKS.test(content) || (emptied && isUsersOwn(site, path))) hooksDropped(site, path);
}

export function noteHookDelete(site: Site, path: string): void {
  const takes = (file: string): boolean =>
    isInside(file, path) || (folderOf(file) === folderOf(path) && expansionOf(baseName(path))(baseName(file)));
  const files = [...(site.scope.world.settingsFiles ?? [])];
  const [lost] = files.find(([file, text]) => takes(file) && hooksIn(text).length > 0) ?? [];
  if (lost) hookChanged(site, lost);
  else if (isUsersOwn(site, path)) hooksDropped(site, path);
}
