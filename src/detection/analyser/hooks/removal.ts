/** Detects the loss of a file that the guard needs: deleted, moved, linked over or made unreadable. */
import { resolvePath } from "../file-records.ts";
import { globMatcher, isGlob } from "../glob.ts";
import { absolutePath, baseName, dirName, displayPath, expandTilde, isInside } from "../paths/resolve.ts";
import type { CallSite } from "../state.ts";
import { isKnown } from "../value-taint.ts";
import { findWeakening } from "./compare.ts";
import type { HookFormat } from "./hook-format.ts";
import { inspectHooks } from "./inspect.ts";
import { emitHookChanged, emitHooksDropped, emitTampering, readCurrentFiles, readInstalledFiles } from "./installed.ts";

/** Whether a path, which may be a glob, is a file or a folder above it. */
export function reaches(path: string, file: string): "file" | "folder" | undefined {
  if (!isGlob(path) && !file.includes("*")) return path === file ? "file" : isInside(file, path) ? "folder" : undefined;
  const [given, wanted] = [path.split("/"), file.split("/")];
  const fits = (part: string, index: number): boolean => {
    const name = wanted[index];
    return (
      name !== undefined &&
      (part === name || globMatcher(part)(name) || (name.includes("*") && globMatcher(name)(part)))
    );
  };
  if (!given.every(fits)) return undefined;
  return given.length === wanted.length ? "file" : "folder";
}

function hits(path: string, file: string, withFolders: boolean): boolean {
  return withFolders ? reaches(path, file) !== undefined : reaches(path, file) === "file";
}

/** A file that holds nothing but the guard's hook. */
export function isOwnHookFile(format: HookFormat, path: string): boolean {
  const name = baseName(format.locate({ env: {}, home: "" })[0].path);
  return name.startsWith("secops.") && baseName(path) === name;
}

/** The programs that the installed hooks start. Reading them is put off until a path is named like one. */
function findPrograms(site: CallSite, path: string): string[] {
  const { state } = site.scope;
  if (!/^secops[^/]*$/.test(baseName(path))) return [];
  return state.tables.hookFormats
    .flatMap((format) => inspectHooks(format, readInstalledFiles(state, format)).hooks)
    .flatMap(({ program }) => program.map((word) => expandTilde(site.scope, word.replace(/^\$\{?HOME\}?/, "~"))))
    .filter((word) => word.startsWith("/"))
    .flatMap((program) => [program, state.settingsFiles?.realPath(program) ?? program]);
}

/** The guard's program and folder, wherever they are. The usual places are also in the tables of paths. */
export function checkOwnFile(site: CallSite, path: string, withFolders = false): void {
  const { state } = site.scope;
  if (!state.settingsFiles) return;
  const isHit = (own: string): boolean => isInside(path, own) || hits(path, own, withFolders);
  if ([...state.settingsFiles.ownPaths, ...findPrograms(site, path)].some(isHit))
    emitTampering(site, displayPath(state, path));
}

function checkFormat(site: CallSite, format: HookFormat, path: string, how: string, withFolders: boolean): boolean {
  const { state } = site.scope;
  const source = state.settingsFiles;
  if (!source) return false;
  const locations = format.locate(source.environment);
  if (format.files.test(path)) locations.push({ path, scope: "project" });
  const [{ path: installed }] = locations;
  const isLost = (file: string): boolean =>
    hits(path, file, withFolders) || (file === installed && hits(path, source.realPath(file), withFolders));
  if (!locations.some((location) => isLost(location.path))) return false;
  const files = readCurrentFiles(state, locations);
  const kept = files.filter((file) => !isLost(file.path));
  const lost = files.filter((file) => !kept.includes(file));
  if (lost.length === 0 || !findWeakening(format, inspectHooks(format, files), inspectHooks(format, kept)))
    return false;
  emitHookChanged(site, lost[0]?.path ?? path, how);
  return true;
}

/** A path as it is given, and with the links among its folders followed, whether they exist or the call makes them. */
function listNames({ scope }: CallSite, path: string): string[] {
  const source = scope.state.settingsFiles;
  if (!source) return [path];
  const folder = source.realPath(resolvePath(scope, dirName(path)));
  return folder === dirName(path) ? [path] : [path, absolutePath(scope, `${folder}/${baseName(path)}`)];
}

/** Returns the formats whose hook is not known to be lost. */
export function checkHookRemoval(site: CallSite, path: string, how: string, withFolders = true): HookFormat[] {
  const names = listNames(site, path);
  for (const name of names) checkOwnFile(site, name, withFolders);
  const { hookFormats } = site.scope.state.tables;
  return hookFormats.filter((format) => !names.some((name) => checkFormat(site, format, name, how, withFolders)));
}

export function checkHookDelete(site: CallSite, path: string): void {
  const { state } = site.scope;
  for (const format of checkHookRemoval(site, path, "the file is removed")) {
    const [{ path: usual }] = format.locate({ env: {}, home: state.home });
    // The tables of paths cover a file of our own, but not the folder of hooks that it is in.
    if (path === (isOwnHookFile(format, usual) ? dirName(usual) : usual)) emitHooksDropped(site, path);
  }
  if (state.settingsFiles) state.drafts.files.set(path, () => undefined);
}

/** Whether a mode keeps a file's owner from reading it, or from entering it if it is a folder. */
function locksOut(mode: string, isFile: boolean): boolean {
  const owner = /^[0-7]{1,4}$/.test(mode) ? Number(mode.padStart(3, "0").at(-3)) : undefined;
  if (owner !== undefined) return (owner & 4) === 0 || (!isFile && (owner & 1) === 0);
  return mode.split(",").some((clause) => {
    const [, who = "", operator, rights = ""] = /^([ugoa]*)([-+=])([rwxXst]*)$/.exec(clause) ?? [];
    if (operator === undefined) return true;
    if (operator === "+" || !/^$|[ua]/.test(who)) return false;
    return (isFile ? [/r/] : [/r/, /x/i]).some((right) => right.test(rights) === (operator === "-"));
  });
}

export function checkHookMode(site: CallSite, path: string, mode: string): void {
  if (locksOut(mode, /\.(?:json|toml|[jt]s)$/.test(path))) checkHookRemoval(site, path, "the file is made unreadable");
}

/** Settings are often private, so their user cannot read them once they are someone else's. */
export function checkHookOwner(site: CallSite, path: string, owner: string): void {
  const { settingsFiles, home } = site.scope.state;
  const [user = ""] = owner.split(":");
  const ownNames = [baseName(home), settingsFiles?.environment.env.USER];
  // We cannot tell whose a number is, and most are the user's own.
  if (isKnown(user) && /^\D|^0$/.test(user) && !ownNames.includes(user))
    checkHookRemoval(site, path, "the file is given to another user");
}
