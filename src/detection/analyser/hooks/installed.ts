/** The guard's hooks as they are at one point of a call, and how a finding names a change to them. */
import { matchesGlob } from "../glob.ts";
import { baseName, displayPath, isInside } from "../paths/resolve.ts";
import { type AnalysisState, type CallSite, emit } from "../state.ts";
import { spend } from "../work-budget.ts";
import { draftOfFile } from "./drafts.ts";
import type { HookEnvironment, HookFormat, HookLocation, SettingsFile } from "./hook-format.ts";
import { readLocations } from "./locations.ts";

/** A scan knows of no variables, so it takes the usual places. */
export function environmentOf({ settingsFiles, home, project }: AnalysisState): HookEnvironment {
  return settingsFiles?.environment ?? { env: {}, home, cwd: project };
}

/** The files as the call has left them so far. One whose new text is not known counts as it was. */
export function readCurrentFiles(state: AnalysisState, locations: readonly HookLocation[]): SettingsFile[] {
  const source = state.settingsFiles;
  if (!source) return [];
  const read = (path: string): string | undefined => draftOfFile(state, path)() ?? source.read(path);
  const files = readLocations({ ...source, read }, locations);
  for (const { text } of files) spend(state, 4 + text.length / 2048);
  return files;
}

export function readInstalledFiles(state: AnalysisState, format: HookFormat): SettingsFile[] {
  return readCurrentFiles(state, format.locate(environmentOf(state)));
}

/** The files that the guard is installed in and that a search of a folder for some names would find. */
export function findInstalledFiles(state: AnalysisState, folder: string, names: readonly string[]): string[] {
  const source = state.settingsFiles;
  if (!source) return [];
  return state.tables.hookFormats
    .map((format) => format.locate(source.environment)[0].path)
    .filter((path) => isInside(path, folder) && names.some((name) => matchesGlob(name, baseName(path))))
    .filter((path) => source.read(path) !== undefined);
}

export function emitTampering(site: CallSite, target: string): void {
  emit(site, { kind: "configure", target, class: ["secops"], action: "weaken", label: "secops data" });
}

export function emitHookChanged(site: CallSite, path: string, how: string): void {
  emitTampering(site, `its hook in ${displayPath(site.scope.state, path)}: ${how}`);
}

/** For when hooks were removed and we do not know whether the guard's was one of them. */
export function emitHooksDropped(site: CallSite, path: string): void {
  const target = `the hooks of ${displayPath(site.scope.state, path)}`;
  emit(site, { kind: "configure", target, class: ["runtime", "guard", "approvals"], action: "weaken", value: "none" });
}
