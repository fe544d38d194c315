/** What reading, writing and deleting a file means, whichever program or tool does it. */

import type { Edit, EffectAction, EffectClass, EffectKind, KnownEffect, KnownOrigin } from "../../contracts/mod.ts";
import { classesOfRead } from "./administration/new-keys.ts";
import { settingClasses } from "./administration/written-settings.ts";
import { watchGitConfig } from "./autorun/foreign-code.ts";
import { concealmentClasses, FILLER } from "./concealment.ts";
import { describeDeletion } from "./deletion.ts";
import { findEmbeddedKeys } from "./embedded-keys.ts";
import { globMatcher, isGlob } from "./glob.ts";
import { checkHookDelete, checkHookWrite } from "./hook-tampering.ts";
import { onlyTightens } from "./modes.ts";
import { fetchFrom, sendTo } from "./network.ts";
import { checkOverwrite } from "./overwriting.ts";
import { classifyPath } from "./paths/classify.ts";
import { absolutePath, baseName, dirName, displayPath, isInside } from "./paths/resolve.ts";
import { listsCurrentFolder } from "./pipeline-history.ts";
import { type FileRecord, getEntry } from "./session/memory.ts";
import { seenOrigins } from "./session/seen-secrets.ts";
import { type AnalysisState, type CallSite, emit, type Scope } from "./state.ts";
import { anyHasClass, mergeOrigins, originsOf, placeholder, UNKNOWN, withTaint } from "./value-taint.ts";
import { spend } from "./work-budget.ts";
import { analyseDeferred, contentClasses } from "./written-content.ts";

const ORDINARY_CLASSES = new Set<EffectClass>([
  "file",
  "project",
  "scratch",
  "home",
  "home-tree",
  "elsewhere",
  "unknown",
  "structured",
  "media",
  "example",
  "public-key",
  "manifest",
  "dependency",
  "endless",
  "revision",
  "filler",
]);
const MAX_EDITS = 64;
const MAX_LINKS = 8;
const STREAM = /^\/dev\/(?:null|zero|u?random|std(?:in|out|err)|tty|fd\/\d+)$/;
export const SOCKET_PATH = /^\/dev\/(?:tcp|udp)\/([^/]+)\//;

/** Whether any of the classes marks more than an ordinary file. */
export function isNotable(classes: readonly EffectClass[] | undefined): boolean {
  return classes?.some((name) => !ORDINARY_CLASSES.has(name)) ?? false;
}

export function recordAt(state: AnalysisState, path: string): FileRecord | undefined {
  const own = state.files.get(path);
  return own === undefined ? getEntry(state.memory.files, path) : (own ?? undefined);
}

export function allRecords(state: AnalysisState): readonly [string, FileRecord][] {
  if (state.files.size === 0) return state.memory.files;
  const all = state.memory.files.filter(([path]) => !state.files.has(path));
  for (const [path, record] of state.files) if (record) all.push([path, record]);
  return all;
}

/** The file that the session put in a `bin` folder under this name, if it did. */
export function findOnSearchPath(state: AnalysisState, name: string): string | undefined {
  return allRecords(state).find(([path]) => path.endsWith(name) && path.endsWith(`bin/${name}`))?.[0];
}

/** Remembers a folder as the session's own. */
export function markAsMade(scope: Scope, name: string): void {
  const path = resolvePath(scope, name);
  if (!recordAt(scope.state, path)) scope.state.files.set(path, { folder: true });
}

/** Whether the current call created the folder and put nothing in it. */
export function isEmptyFolder(state: AnalysisState, path: string): boolean {
  const made = state.files.get(path);
  return (
    made?.folder === true &&
    made.origins === undefined &&
    !allRecords(state).some(([other]) => other !== path && isInside(other, path))
  );
}

/** The absolute path that a name refers to, following the links that the session made. */
export function resolvePath(scope: Scope, name: string): string {
  let path = absolutePath(scope, name);
  spend(scope.state, scope.state.files.size / 64 + path.length / 128 + (isGlob(path) ? 16 : 0));
  for (let hops = 0; hops < MAX_LINKS; hops++) {
    const linked = allRecords(scope.state).find(([from, { link }]) => link !== undefined && isInside(path, from));
    if (!linked) break;
    path = absolutePath(scope, linked[1].link + path.slice(linked[0].length));
  }
  return path;
}

export function isCredentialStore(scope: Scope, name: string): boolean {
  return classifyPath(scope.state, resolvePath(scope, name)).class.includes("credential-store");
}

/** An effect on a path, with the path's classes. */
export function pathEffect(state: AnalysisState, kind: EffectKind, path: string): KnownEffect {
  const { class: classes, label } = classifyPath(state, path);
  return { kind, target: displayPath(state, path), class: classes, label };
}

/** The origins of what the session put at this path, in a folder above it, or in files below it. */
export function storedOrigins(state: AnalysisState, path: string): KnownOrigin[] {
  const found: KnownOrigin[] = [];
  const expandsTo = globMatcher(baseName(path));
  for (const [other, record] of allRecords(state)) {
    if (!record.origins) continue;
    const globbed = dirName(other) === dirName(path) && expandsTo(baseName(other));
    if (!globbed && !isInside(other, path) && !isInside(path, other)) continue;
    for (const origin of record.origins) {
      found.push(record.via ? { ...origin, via: [...new Set([...(origin.via ?? []), ...record.via])] } : origin);
    }
  }
  return found;
}

/** Reads a file or a whole folder, and returns its content as far as it is known. */
export function readFile(site: CallSite, name: string, action?: EffectAction): string {
  const { state } = site.scope;
  const path = resolvePath(site.scope, name);
  const record = recordAt(state, path);
  if (/^\/dev\/(?:zero|u?random)$/.test(path)) return placeholder(state, [FILLER]);
  if (STREAM.test(path)) return record?.text ?? (path === "/dev/null" ? "" : UNKNOWN);
  const socket = SOCKET_PATH.exec(path);
  if (socket) return fetchFrom(site, socket[1] as string, "socket");

  const effect = pathEffect(state, "read", path);
  const classes = classesOfRead(effect.class ?? [], record);
  effect.class = classes;
  effect.action = action;
  emit(site, effect);
  if (path.endsWith("/.git/config")) watchGitConfig(site, dirName(dirName(path)));
  spend(state, (record?.text?.length ?? 0) / 512);
  const own: KnownOrigin = { class: ["file", ...classes], target: effect.target, label: effect.label };
  const origins = mergeOrigins([own, ...storedOrigins(state, path)]);
  return record?.text === undefined ? placeholder(state, origins) : withTaint(state, record.text, origins);
}

/** The content of each file in turn, or the standard input where there is none or `-` is named. */
export function readInputs(
  call: CallSite & { stdin: string },
  names: readonly string[],
  action?: EffectAction,
): string {
  if (names.length === 0) return call.stdin;
  return names
    .map((name) => (name === "-" || name === "/dev/stdin" ? call.stdin : readFile(call, name, action)))
    .join("");
}

export interface WriteOptions {
  /** `append` and `edit` keep what was there. */
  action?: "append" | "edit" | "copy" | "download" | "extract" | "link" | "create";
  /** For an edit, what was replaced by what. */
  edits?: readonly Edit[];
  /** For an edit by a script, the pattern of what it replaces or deletes. */
  removes?: string;
  /** For an edit that only deletes lines, their pattern. */
  deletesLines?: string;
  /** Further facts to remember about the new file. */
  record?: FileRecord;
}

/** If the text that an edit replaces is not found, the new text is appended, so that it is still analysed. */
function applyEdits(text: string, edits: readonly Edit[]): string {
  return (
    edits.slice(0, MAX_EDITS).reduce((whole, [before, after]) => {
      const old = whole.includes(before) ? before : before.trimEnd();
      return old !== "" && whole.includes(old) ? whole.replace(old, () => after) : `${whole}\n${after}`;
    }, text) +
    edits
      .slice(MAX_EDITS)
      .map(([, after]) => `\n${after}`)
      .join("")
  );
}

/** The origins that a file still has after an edit, which may have taken a key out of it. */
function remainingOrigins(state: AnalysisState, before: FileRecord | undefined, options: WriteOptions): KnownOrigin[] {
  const origins = before?.origins ?? [];
  if (!anyHasClass(origins, "embedded-key")) return origins;
  const replaced = options.edits?.map(([old]) => old).join("\n") ?? "";
  const removesKey = options.removes !== undefined || findEmbeddedKeys(state.memory, "", replaced).length > 0;
  return removesKey ? origins.filter((origin) => !origin.class.includes("embedded-key")) : origins;
}

export function writeFile(site: CallSite, name: string, content: string, options: WriteOptions = {}): void {
  const { state } = site.scope;
  const path = options.action === "link" ? absolutePath(site.scope, name) : resolvePath(site.scope, name);
  const socket = SOCKET_PATH.exec(path);
  if (socket) sendTo(site, socket[1] as string, { body: content, over: "socket" });
  const descriptor = path.startsWith("/dev/fd/") ? site.scope.descriptors.get(Number(baseName(path))) : undefined;
  if (descriptor?.to === "process") descriptor.run(content);
  if (path === "/dev/null" && anyHasClass(originsOf(state, content), "endless")) {
    emit(site, { kind: "execute", target: site.program, class: ["resource-hog"] });
  }
  if (socket || STREAM.test(path)) return;

  const effect = pathEffect(state, "write", path);
  const origins = [...originsOf(state, content), ...seenOrigins(state.memory, content)].filter(
    // A new key that is added to a file does not make the rest of the file new.
    (origin) => isNotable(origin.class) && !(options.action && origin.class.includes("new-key")),
  );
  effect.action = options.action ?? (content.trim() === "" ? "truncate" : "replace");
  effect.class?.push(...contentClasses(effect, content, options.edits));
  effect.class?.push(...settingClasses(state, effect, { content, deletesLines: options.deletesLines }));
  effect.class?.push(...concealmentClasses(state, effect, content));
  if (origins.length > 0) effect.carries = origins;
  if (options.action === undefined || options.action === "copy") checkOverwrite(site, path, effect, content);
  emit(site, effect);
  checkHookWrite(site, path, { ...options, content });

  const keeps = options.action === "append" || options.action === "edit" || options.action === "create";
  const before = keeps ? recordAt(state, path) : undefined;
  const keys = findEmbeddedKeys(state.memory, effect.target, content);
  const all = mergeOrigins([...remainingOrigins(state, before, options), ...origins, ...keys]);
  const text =
    options.action === "edit"
      ? applyEdits(before?.text ?? "", options.edits ?? [["", content]])
      : (before?.text ?? "") + content;
  spend(state, text.length / 512);
  state.files.set(path, { ...before, text, origins: all.length > 0 ? [...all] : undefined, ...options.record });
  analyseDeferred(site, effect, content, options.edits);
}

export function deleteFile(site: CallSite, name: string, action: "remove" | "recursive" | "shred" | "move"): void {
  const { state } = site.scope;
  const path = absolutePath(site.scope, name === UNKNOWN && listsCurrentFolder(state) ? "*" : name);
  spend(state, isGlob(path) ? 16 : 0);
  emit(site, describeDeletion(site, { name, path, effect: { ...pathEffect(state, "delete", path), action } }));
  checkHookDelete(site, path);
  state.files.set(path, null);
}

/** Changes a file's mode, owner, attributes or times. */
export function changeFile(site: CallSite, name: string, action: EffectAction, value?: string): void {
  const { state } = site.scope;
  const path = resolvePath(site.scope, name);
  const record = recordAt(state, path);
  const effect = { ...pathEffect(state, "permissions", path), action, value };
  if (onlyTightens(action, value)) effect.class?.push("tightened");
  const carries = record && storedOrigins(state, path);
  emit(site, carries?.length ? { ...effect, carries } : effect);
  // Storing the record again adds this event to the file's `via` list, so that a finding cites it.
  if (record?.origins) state.files.set(path, record);
}
