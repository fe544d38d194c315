/** What a path refers to, and what the session has put there. */
import type { EffectClass, EffectKind, KnownEffect, KnownOrigin } from "../../contracts/mod.ts";
import { globMatcher, isGlob } from "./glob.ts";
import { classifyPath } from "./paths/classify.ts";
import { absolutePath, baseName, dirName, displayPath, isInside } from "./paths/resolve.ts";
import { type FileRecord, getEntry } from "./session/memory.ts";
import type { AnalysisState, Scope } from "./state.ts";
import { spend } from "./work-budget.ts";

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
/** The kernel follows no more. */
const MAX_LINKS = 40;

/** Whether any of the classes marks more than an ordinary file. */
export function isNotable(classes: readonly EffectClass[] | undefined): boolean {
  return classes?.some((name) => !ORDINARY_CLASSES.has(name)) ?? false;
}

export function recordAt(state: AnalysisState, path: string): FileRecord | undefined {
  const own = state.files.get(path);
  return own === undefined ? getEntry(state.earlierFiles, path) : (own ?? undefined);
}

export function allRecords(state: AnalysisState): readonly [string, FileRecord][] {
  if (state.files.size === 0) return state.earlierFiles;
  const all = state.earlierFiles.filter(([path]) => !state.files.has(path));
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
