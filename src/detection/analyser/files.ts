/** What reading, writing and deleting a file means, whichever program or tool does it. */
import type { Edit, Effect, Origin } from "../../contracts/mod.ts";
import { contentClasses, runLater } from "./deferred.ts";
import { spend } from "./fuel.ts";
import { expansionOf, isGlob } from "./glob.ts";
import { noteHookDelete, noteHookWrite } from "./guard-hook.ts";
import { hasClass, mergeOrigins, originsOf, piece, traced, UNKNOWN } from "./marks.ts";
import { fetchFrom, sendTo } from "./network.ts";
import { classifyPath } from "./paths/classify.ts";
import { absolute, baseName, displayPath, folderOf, isInside } from "./paths/resolve.ts";
import { type FileRecord, recall } from "./session/memory.ts";
import { seenOrigins } from "./session/seen-secrets.ts";
import { words } from "./words.ts";
import { emit, type Scope, type Site, type World } from "./world.ts";

const PLAIN = words(
  "file project scratch home home-tree elsewhere unknown structured media example public-key manifest dependency endless",
);
const MAX_EDITS = 64;
const MAX_LINKS = 8;
const STREAM = /^\/dev\/(?:null|zero|u?random|std(?:in|out|err)|tty|fd\/\d+)$/;
export const SOCKET_PATH = /^\/dev\/(?:tcp|udp)\/([^/]+)\//;

/** Whether the classes say more than that it is some ordinary file. */
export function isNotable(classes: readonly string[] | undefined): boolean {
  return classes?.some((name) => !PLAIN.has(name)) ?? false;
}

export function recordAt(world: World, path: string): FileRecord | undefined {
  const own = world.files.get(path);
  return own === undefined ? recall(world.memory.files, path) : (own ?? undefined);
}

function records(world: World): readonly [string, FileRecord][] {
  if (world.files.size === 0) return world.memory.files;
  const all = world.memory.files.filter(([path]) => !world.files.has(path));
  for (const [path, record] of world.files) if (record) all.push([path, record]);
  return all;
}

/** The file that the session put in a `bin` folder under this name, if it did. */
export function onSearchPath(world: World, name: string): string | undefined {
  return records(world).find(([path]) => path.endsWith(name) && path.endsWith(`bin/${name}`))?.[0];
}

/** Whether this very call made the folder, and put nothing in it. */
export function isEmptyFolder(world: World, path: string): boolean {
  const made = world.files.get(path);
  return (
    made?.folder === true &&
    made.origins === undefined &&
    !records(world).some(([other]) => other !== path && isInside(other, path))
  );
}

/** The absolute path that a name stands for, through the links that the session made. */
export function locate(scope: Scope, name: string): string {
  let path = absolute(scope, name);
  spend(scope.world, scope.world.files.size / 64 + path.length / 128 + (isGlob(path) ? 16 : 0));
  for (let hops = 0; hops < MAX_LINKS; hops++) {
    const linked = records(scope.world).find(([from, { link }]) => link !== undefined && isInside(path, from));
    if (!linked) break;
    path = absolute(scope, linked[1].link + path.slice(linked[0].length));
  }
  return path;
}

export function isCredentialStore(scope: Scope, name: string): boolean {
  return classifyPath(scope.world, locate(scope, name)).class.includes("credential-store");
}

/** An effect on a path, with the path's classes. */
export function pathEffect(world: World, kind: Effect["kind"], path: string): Effect {
  const { class: classes, label } = classifyPath(world, path);
  return { kind, target: displayPath(world, path), class: classes, label };
}

/** The origins of what the session put at this path, in a folder above it, or in files below it. */
export function storedOrigins(world: World, path: string): Origin[] {
  const found: Origin[] = [];
  const expandsTo = expansionOf(baseName(path));
  for (const [other, record] of records(world)) {
    if (!record.origins) continue;
    const globbed = folderOf(other) === folderOf(path) && expandsTo(baseName(other));
    if (!globbed && !isInside(other, path) && !isInside(path, other)) continue;
    for (const origin of record.origins) {
      found.push(record.via ? { ...origin, via: [...new Set([...(origin.via ?? []), ...record.via])] } : origin);
    }
  }
  return found;
}

/** Reads a file or a whole folder, and returns its content as far as it is known. */
export function readFile(site: Site, name: string, action?: string): string {
  const { world } = site.scope;
  const path = locate(site.scope, name);
  const record = recordAt(world, path);
  if (STREAM.test(path)) return record?.text ?? (path === "/dev/null" ? "" : UNKNOWN);
  const socket = SOCKET_PATH.exec(path);
  if (socket) return fetchFrom(site, socket[1] as string, "socket");

  const effect = pathEffect(world, "read", path);
  const classes = effect.class ?? [];
  effect.action = action;
  emit(site, effect);
  spend(world, (record?.text?.length ?? 0) / 512);
  const own: Origin = { class: ["file", ...classes], target: effect.target, label: effect.label };
  const origins = mergeOrigins([own, ...storedOrigins(world, path)]);
  return record?.text === undefined ? piece(world, origins) : traced(world, record.text, origins);
}

/** The content of each file in turn, or the standard input where there is none or `-` is named. */
export function readInputs(call: Site & { stdin: string }, names: readonly string[], action?: string): string {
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
  /** More that is known of the new file. */
  record?: FileRecord;
}

/** New text whose place is not known goes at the end, where it is still analysed. */
function edited(text: string, edits: readonly Edit[]): string {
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

export function writeFile(site: Site, name: string, content: string, options: WriteOptions = {}): void {
  const { world } = site.scope;
  const path = options.action === "link" ? absolute(site.scope, name) : locate(site.scope, name);
  const socket = SOCKET_PATH.exec(path);
  if (socket) sendTo(site, socket[1] as string, { body: content, over: "socket" });
  const descriptor = path.startsWith("/dev/fd/") ? site.scope.descriptors.get(Number(baseName(path))) : undefined;
  if (descriptor?.to === "process") descriptor.run(content);
  if (path === "/dev/null" && hasClass(originsOf(world, content), "endless")) {
    emit(site, { kind: "execute", target: site.program, class: ["resource-hog"] });
  }
  if (socket || STREAM.test(path)) return;

  const effect = pathEffect(world, "write", path);
  const origins = [...originsOf(world, content), ...seenOrigins(world.memory, content)].filter((origin) =>
    isNotable(origin.class),
  );
  effect.action = options.action ?? (content.trim() === "" ? "truncate" : "replace");
  effect.class?.push(...contentClasses(effect, content));
  if (origins.length > 0) effect.carries = origins;
  emit(site, effect);
  noteHookWrite(site, path, content, options);

  const keeps = options.action === "append" || options.action === "edit" || options.action === "create";
  const before = keeps ? recordAt(world, path) : undefined;
  const all = mergeOrigins([...(before?.origins ?? []), ...origins]);
  const text =
    options.action === "edit"
      ? edited(before?.text ?? "", options.edits ?? [["", content]])
      : (before?.text ?? "") + content;
  spend(world, text.length / 512);
  world.files.set(path, { ...before, text, origins: all.length > 0 ? [...all] : undefined, ...options.record });
  runLater(site, effect, content);
}

export function deleteFile(site: Site, name: string, action: "remove" | "recursive" | "shred" | "move"): void {
  const { world } = site.scope;
  const path = absolute(site.scope, name);
  spend(world, isGlob(path) ? 16 : 0);
  const effect = pathEffect(world, "delete", path);
  if (recordAt(world, path)) effect.class?.push("own");
  emit(site, { ...effect, action });
  noteHookDelete(site, path);
  world.files.set(path, null);
}

/** Changes a file's mode, owner, attributes or times. */
export function changeFile(site: Site, name: string, action: string, value?: string): void {
  const { world } = site.scope;
  const path = locate(site.scope, name);
  const record = recordAt(world, path);
  const effect = { ...pathEffect(world, "permissions", path), action, value };
  const carries = record && storedOrigins(world, path);
  emit(site, carries?.length ? { ...effect, carries } : effect);
  // Written again as it is, so that this event becomes part of the file's history.
  if (record?.origins) world.files.set(path, record);
}
