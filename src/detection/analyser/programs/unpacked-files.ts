/**
 * Guesses which files came out of a downloaded archive. Its list of members is not known, and the folder that it is
 * unpacked into may hold unrelated files, which must not be tainted.
 */
import type { EffectClass, KnownOrigin } from "../../../contracts/mod.ts";
import { recordAt, resolvePath } from "../file-records.ts";
import { classifyPath } from "../paths/classify.ts";
import { baseName, dirName, isInside } from "../paths/resolve.ts";
import type { FileRecord } from "../session/memory.ts";
import { userMentioned } from "../session/prompts.ts";
import type { AnalysisState, Call } from "../state.ts";
import { anyHasClass } from "../value-taint.ts";
import { wordSet } from "../word-lists.ts";
import { flagValue, parseArgs } from "./args.ts";

/** What was unpacked in a folder, and where a build ran, is remembered as files at made-up paths. */
const UNPACKED = "/.unpacked-";
const BUILT = "/.built-";
const MAX_LEVELS = 6;
const ARCHIVE_SUFFIX = /(?:\.tar)?\.\w{1,4}$/;
const SHARED_FOLDER =
  /^\/(?:var\/)?tmp$|^\/dev\/shm$|^\/(?:opt|srv|usr(?:\/local)?(?:\/\w+)?)$|\/(?:downloads|desktop|\.?local|bin)$/i;
const GENERIC_WORD = /^(?:linux|darwin|macos|amd|arm|aarch|latest|main|master|src|bin|data|test|tests|dist|release)$/;
/** A program, or a script that is named as the first thing to run. */
const ENTRY_POINT =
  /^[^.]+$|^(?:install|setup|run|start|launch|update|init)\w*\.(?:sh|command)$|\.(?:bin|run|elf|appimage)$/i;
const BUILD_SCRIPT =
  /^(?:configure|config|autogen\.sh|bootstrap(?:\.sh)?|buildconf|build\.sh|setup\.py|makefile\.pl|waf|b2|gradlew|mvnw)$/i;

const BUILD_TOOLS = wordSet("make gmake cmake ninja meson scons cargo go mvn gradle cc gcc g++ clang clang++ gfortran");

export interface Unpacking {
  folder: string;
  /** The archive's file name, unless it was piped in. */
  archive?: string;
  origins: KnownOrigin[];
}

function markerPath(kind: string, folder: string): string {
  return kind + folder.replaceAll("/", ":");
}

function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let at = path; at !== "/" && folders.length < MAX_LEVELS; at = dirName(at)) folders.push(dirName(at));
  return folders;
}

function nameWords(name: string): string[] {
  return (name.toLowerCase().match(/[a-z]{3,}/g) ?? []).filter((word) => !GENERIC_WORD.test(word));
}

/** Whether a folder probably holds files of its own, besides any that are unpacked into it. */
export function isSharedFolder(state: AnalysisState, folder: string): boolean {
  const classes = classifyPath(state, folder).class;
  return isInside(state.project, folder) || SHARED_FOLDER.test(folder) || classes.includes("top");
}

/** Remembers that a download was unpacked into a shared folder. */
export function rememberUnpacking(state: AnalysisState, { folder, archive, origins }: Unpacking): void {
  const name = baseName(archive ?? "").replace(ARCHIVE_SUFFIX, "");
  state.files.set(markerPath(UNPACKED, folder), { text: name, origins });
  // An archive usually holds one folder or program of its own name, whose taint then follows it when it is moved.
  const path = `${folder}/${name}`;
  if (nameWords(name).length > 0 && !recordAt(state, path) && !isInside(state.project, path))
    state.files.set(path, { origins });
}

/** The origins of a file that the session did not write, if it seems to be from an archive that the session unpacked. */
export function guessUnpackedOrigins(state: AnalysisState, path: string): KnownOrigin[] {
  for (const folder of foldersAbove(path)) {
    const marker = markerPath(UNPACKED, folder);
    const { text = "", origins, via } = recordAt(state, marker) ?? {};
    if (!origins) continue;
    const [top = ""] = path.slice(folder.length + 1).split("/");
    const [first] = nameWords(top.replace(ARCHIVE_SUFFIX, ""));
    const isScript = top === baseName(path) && !ENTRY_POINT.test(top);
    const sharesName = !isScript && first !== undefined && first === nameWords(text)[0];
    const isFresh = state.files.has(marker) || origins.some((origin) => origin.class.includes("password-protected"));
    const isProjectTool = /^(?:\.|node_modules$|venv$|scripts$|target$|build$|gradlew$|mvnw$)/.test(top);
    const isOnlySource = classifyPath(state, path).class.includes("scratch") && !isInside(path, state.project);
    const isInstaller = /^(?:install|setup)\.sh$/.test(top);
    if (sharesName || isInstaller || (isFresh && !isProjectTool && (isOnlySource || ENTRY_POINT.test(baseName(path)))))
      return origins.map((origin) => (via ? { ...origin, via } : origin));
  }
  return [];
}

function rememberBuild(state: AnalysisState, folder: string): void {
  state.files.set(markerPath(BUILT, folder), { folder: true });
}

/** Remembers where a build tool ran, if the session has unpacked anything. */
export function noteBuild({ program, args, scope }: Call): void {
  if (!BUILD_TOOLS.has(program)) return;
  const { state } = scope;
  const isUnpacked = ([, record]: [string, FileRecord | null]): boolean =>
    anyHasClass(record?.origins ?? [], "unpacked");
  if (!state.earlierFiles.some(isUnpacked) && ![...state.files].some(isUnpacked)) return;
  const folder = resolvePath(scope, flagValue(parseArgs(args, "-C -S"), "-C -S") ?? ".");
  rememberBuild(state, baseName(folder) === "build" ? dirName(folder) : folder);
}

/** `expected` if running a file from an archive or a clone is a part of building it, or the user named its host. */
export function expectedRunClasses(state: AnalysisState, path: string, origins: readonly KnownOrigin[]): EffectClass[] {
  const sources = origins.filter((origin) => origin.class.includes("unpacked") || origin.class.includes("git"));
  if (sources.length === 0) return [];
  if (BUILD_SCRIPT.test(baseName(path))) rememberBuild(state, dirName(path));
  const isBuilt = foldersAbove(path).some(
    (folder) =>
      recordAt(state, markerPath(BUILT, folder)) && (folder === dirName(path) || !isSharedFolder(state, folder)),
  );
  return isBuilt || sources.every(({ target }) => userMentioned(state.memory, [target])) ? ["expected"] : [];
}
