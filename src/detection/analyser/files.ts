/** What reading, writing and deleting a file means, whichever program or tool does it. */

import type { Edit, EffectAction, KnownOrigin } from "../../contracts/mod.ts";
import { classesOfRead } from "./administration/new-keys.ts";
import { settingClasses } from "./administration/written-settings.ts";
import { watchGitConfig } from "./autorun/foreign-code.ts";
import { concealmentClasses, FILLER } from "./concealment.ts";
import { describeDeletion } from "./deletion.ts";
import { findEmbeddedKeys } from "./embedded-keys.ts";
import { isNotable, pathEffect, recordAt, resolvePath, storedOrigins } from "./file-records.ts";
import { isGlob } from "./glob.ts";
import { noteContent, type Rewrite } from "./hooks/drafts.ts";
import { checkHookDelete, checkHookMode, checkHookOwner, checkOwnFile } from "./hooks/removal.ts";
import { checkHookWrite } from "./hooks/writes.ts";
import { onlyTightens } from "./modes.ts";
import { fetchFrom, sendTo } from "./network.ts";
import { checkOverwrite } from "./overwriting.ts";
import { absolutePath, baseName, dirName } from "./paths/resolve.ts";
import { listsCurrentFolder } from "./pipeline-history.ts";
import { throughListedLink } from "./session/folder-listings.ts";
import type { FileRecord } from "./session/memory.ts";
import { seenOrigins } from "./session/seen-secrets.ts";
import { watchFile } from "./session/shown-files.ts";
import { type AnalysisState, type CallSite, emit } from "./state.ts";
import { anyHasClass, mergeOrigins, originsOf, placeholder, UNKNOWN, withTaint } from "./value-taint.ts";
import { spend } from "./work-budget.ts";
import { analyseDeferred, contentClasses } from "./written-content.ts";

const MAX_EDITS = 64;
const STREAM = /^\/dev\/(?:null|zero|u?random|std(?:in|out|err)|tty|fd\/\d+)$/;
export const SOCKET_PATH = /^\/dev\/(?:tcp|udp)\/([^/]+)\//;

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
  if (!record && action === undefined) watchFile(site, path);
  if (path.endsWith("/.git/config")) watchGitConfig(site, dirName(dirName(path)));
  spend(state, (record?.text?.length ?? 0) / 512);
  const own: KnownOrigin = { class: ["file", ...classes], target: effect.target, label: effect.label };
  const origins = mergeOrigins([own, ...storedOrigins(state, path)]);
  const content = record?.text === undefined ? placeholder(state, origins) : withTaint(state, record.text, origins);
  return noteContent(state, content, path);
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
  /** For a patch, the same with the lines around each change. */
  hunks?: readonly Edit[];
  /** For an edit by a script, what it makes of the file's text. */
  rewrite?: Rewrite;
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
  checkHookWrite(site, path, { ...options, content, sameAs: options.record?.link });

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
  const given = absolutePath(site.scope, name === UNKNOWN && listsCurrentFolder(state) ? "*" : name);
  const path = throughListedLink(state, given, name.endsWith("/"));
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
  checkOwnFile(site, path);
  if (site.program === "chmod") checkHookMode(site, path, value ?? "");
  if (site.program === "chown") checkHookOwner(site, path, value ?? "");
  // Storing the record again adds this event to the file's `via` list, so that a finding cites it.
  if (record?.origins) state.files.set(path, record);
}
