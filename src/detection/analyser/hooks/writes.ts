/** Detects a write after which the guard's hook would not run or not block. */

import type { Edit } from "../../../contracts/mod.ts";
import { globMatcher, isGlob } from "../glob.ts";
import { baseName, dirName, displayPath, isInside } from "../paths/resolve.ts";
import type { AnalysisState, CallSite, Draft } from "../state.ts";
import { isKnown, stripTags } from "../value-taint.ts";
import { findWeakening } from "./compare.ts";
import { applyEdit, draftOfChange, draftOfFile, type FileChange, TOO_LARGE } from "./drafts.ts";
import { findSettingsAgainstGuard, findWeakerFragment } from "./fragments.ts";
import type { HookFormat, HookLocation } from "./hook-format.ts";
import { inspectHooks, problemsOfHook } from "./inspect.ts";
import { emitHookChanged, emitHooksDropped, environmentOf, readCurrentFiles } from "./installed.ts";
import { expandLocations } from "./locations.ts";
import { checkPluginSettings } from "./plugin-settings.ts";
import { checkHookRemoval, checkOwnFile, isOwnHookFile, reaches } from "./removal.ts";
import { aimsAtHook, dropsHooks, findReplacements, mayChangeHook, namesSwitch, splitStatements } from "./scripts.ts";

const SETTINGS_NAME = /\.(?:jsonc?|toml|env|\w*ignore)$|\/(?:secops|extensions\/index)\.[jt]s$|[*?\]]$/i;
/** A step of a jq filter that changes one setting and keeps the others. */
const UPDATE = /^(?:del\(\.[\w"]|\.[\w"][^=\s]{0,200}\s{0,9}(?:[|+*-]|\/\/)?=(?!=))/;
const UNKNOWN_RESULT = "what it would become cannot be worked out";

/** The runtime's files that a written path is, under whatever name. */
function findLocations(state: AnalysisState, format: HookFormat, path: string): HookLocation[] {
  const source = state.settingsFiles;
  const all = format.locate(environmentOf(state));
  const isNamed = ({ path: file }: HookLocation): boolean =>
    dirName(file) === dirName(path) && globMatcher(baseName(file))(baseName(path));
  const named = isGlob(path) ? undefined : all.find(isNamed);
  if (named) return [{ ...named, path }];
  if (source && isGlob(path))
    return expandLocations(
      source,
      all.filter((file) => reaches(path, file.path) === "file"),
    );
  if (format.files.test(path)) return [{ path, scope: /^\/(?:etc|Library)\//.test(path) ? "managed" : "project" }];
  return [];
}

/** Settings are often links into a repository of dot files, and a link to them may have been made earlier. */
function followLinks(state: AnalysisState, path: string): string {
  const source = state.settingsFiles;
  if (!source) return path;
  const real = source.realPath(path);
  if (!SETTINGS_NAME.test(real) && !SETTINGS_NAME.test(path)) return path;
  const { hookFormats } = state.tables;
  if (hookFormats.some((format) => findLocations(state, format, path).length > 0)) return path;
  const installed = hookFormats.map((format) => format.locate(source.environment)[0].path);
  return installed.find((file) => source.realPath(file) === real) ?? real;
}

function joinEdits(edits: readonly Edit[]): Edit {
  return [edits.map(([old]) => old).join("\n"), edits.map(([, fresh]) => fresh).join("\n")];
}

/** The code that produced a write: the call's inline programs, and the filter that jq's output carries. */
function scriptOf(state: AnalysisState, { content, edits, removes }: FileChange): string {
  const filter = edits || isKnown(content) ? "" : content.replace(/[\ue000-\uf8ff]/g, "");
  return [...(edits || isKnown(content) ? [] : state.drafts.scripts), filter, removes ?? ""].join("\n").trim();
}

/** Whether a script is all that we could go by: it starts from the file, and keeps what it does not name. */
function isJudgedByScript(state: AnalysisState, path: string, { action }: FileChange, script: string): boolean {
  const targets = [displayPath(state, path), displayPath(state, state.settingsFiles?.realPath(path) ?? path)];
  const wasRead = state.effects.some(({ kind, target }) => kind === "read" && targets.includes(target));
  if (script === "" || !wasRead || action === "link") return false;
  return state.drafts.scripts.length > 0 || splitStatements(script).every((step) => UPDATE.test(step));
}

/** With the files in view. If that does not settle it, the call is judged as in a scan. */
function compareFiles(
  state: AnalysisState,
  format: HookFormat,
  location: HookLocation,
  { change, draft }: { change: FileChange; draft: Draft },
): { loss?: string; isSettled: boolean; exists: boolean } {
  const files = readCurrentFiles(state, [...format.locate(environmentOf(state)), location]);
  const others = files.filter(({ path }) => path !== location.path);
  const exists = others.length < files.length;
  const before = inspectHooks(format, files);
  if (before.hooks.length === 0) return { isSettled: false, exists };
  const lossWith = (text: string): string | undefined => {
    const changed = exists
      ? files.map((file) => (file.path === location.path ? { ...file, text } : file))
      : [...files, { ...location, text }];
    return findWeakening(format, before, inspectHooks(format, changed));
  };
  const text = draft();
  if (text === TOO_LARGE) return { loss: UNKNOWN_RESULT, isSettled: true, exists };
  if (text !== undefined) return { loss: lossWith(text), isSettled: true, exists };

  const script = scriptOf(state, change);
  const added = change.edits ? joinEdits(change.edits)[1] : stripTags(change.content);
  if (namesSwitch(format, `${script}\n${added}`)) return { loss: UNKNOWN_RESULT, isSettled: true, exists };
  const current = files.find(({ path }) => path === location.path)?.text ?? "";
  const replaced = findReplacements(script).reduce((whole, edit) => applyEdit(whole, edit) ?? whole, current);
  const loss = replaced === current ? undefined : lossWith(replaced);
  if (loss) return { loss, isSettled: true, exists };
  const holdsHook = lossWith("") !== undefined;
  // An edit whose old text is not in the file fails, unless the tool finds something like it. One with no
  // old text may go anywhere.
  const isSafe = change.edits
    ? change.edits.every(([old]) => old !== "") && !mayChangeHook(format, joinEdits(change.edits).join("\n"))
    : isJudgedByScript(state, location.path, change, script) && !mayChangeHook(format, script);
  return { loss: holdsHook && !isSafe ? UNKNOWN_RESULT : undefined, isSettled: holdsHook, exists };
}

/** From the call alone. `mayHoldHook` is false if the file is in view and has no hook of ours. */
function judgeCall(
  state: AnalysisState,
  format: HookFormat,
  location: HookLocation,
  change: FileChange,
  mayHoldHook: boolean,
): string | undefined {
  const { content, action, edits, hunks } = change;
  const [old, fresh] = edits ? joinEdits(hunks ?? edits) : ["", stripTags(content)];
  const had = findSettingsAgainstGuard(format, old);
  const setting = findSettingsAgainstGuard(format, fresh).find((found) => !had.includes(found));
  if (setting) return setting;
  if (edits) return findWeakerFragment(format, [old, fresh], mayHoldHook);
  if (isKnown(content) && action !== "edit" && action !== "append") {
    const { hooks } = inspectHooks(format, [{ ...location, text: fresh }]);
    const forCalls = hooks.filter(({ event }) => event === format.callEvent);
    return forCalls.every((hook) => problemsOfHook(hook).length > 0) ? forCalls[0]?.obstacles[0] : undefined;
  }
  return aimsAtHook(format, scriptOf(state, change)) ? UNKNOWN_RESULT : undefined;
}

function checkFile(
  site: CallSite,
  format: HookFormat,
  location: HookLocation,
  write: { change: FileChange; draft: Draft },
): void {
  const { state } = site.scope;
  const { change } = write;
  const { path } = location;
  if (isOwnHookFile(format, path)) {
    if (change.action !== "create") emitHookChanged(site, path, "the file is secops's own");
    return;
  }
  const { loss, isSettled, exists } = compareFiles(state, format, location, write);
  const how = isSettled ? loss : judgeCall(state, format, location, change, !exists);
  if (how) emitHookChanged(site, path, how);
  if (how || !format.entry) return;
  const isEmptied = change.action === undefined && /^\s*(?:\{\s*\}\s*)?$/.test(change.content);
  const isUserFile = path === format.locate({ env: {}, home: state.home })[0].path;
  if ((isEmptied && isUserFile) || (!isSettled && dropsHooks(format, scriptOf(state, change))))
    emitHooksDropped(site, path);
}

function checkSettings(site: CallSite, path: string, change: FileChange): void {
  const { state } = site.scope;
  for (const format of state.tables.hookFormats) {
    for (const location of findLocations(state, format, path)) {
      const draft = draftOfChange(state, location.path, change);
      checkFile(site, format, location, { change, draft });
      if (state.settingsFiles) state.drafts.files.set(location.path, draft);
    }
  }
}

export function checkHookWrite(site: CallSite, written: string, change: FileChange): void {
  const { state } = site.scope;
  if (change.action === "append" && /^\r?\n$/.test(change.content) && state.drafts.files.has(written)) return;
  const draft = state.settingsFiles && draftOfChange(state, written, change);
  if (change.action === "link") checkHookRemoval(site, written, "a link replaces it");
  // What a copy of a glob replaces depends on its source, which `checkHookCopy` looks at.
  else if (change.action !== "create" && !(change.action === "copy" && isGlob(written))) checkOwnFile(site, written);
  if (draft) checkPluginSettings(site, written, draft);
  const path = followLinks(state, written);
  if (SETTINGS_NAME.test(path)) checkSettings(site, path, change);
  if (draft) state.drafts.files.set(written, draft);
}

/** A copy into a folder, or of a folder, may replace settings that the command does not name. */
export function checkHookCopy(site: CallSite, source: string, folder: string): void {
  const { state } = site.scope;
  if (!state.settingsFiles) return;
  for (const own of isGlob(folder) ? state.settingsFiles.ownPaths : []) {
    if (reaches(folder, own) === "file" && state.settingsFiles.list(dirName(source)).includes(baseName(own)))
      checkOwnFile(site, own);
  }
  const files = state.tables.hookFormats.flatMap((format) => format.locate(environmentOf(state)));
  for (const { path } of files.filter(({ path }) => path !== folder && isInside(path, folder))) {
    const rest = path.slice(folder.length);
    const candidates = [source + rest, ...(isInside(dirName(source) + rest, source) ? [dirName(source) + rest] : [])];
    const content = candidates.map((name) => draftOfFile(state, name)()).find((text) => text !== undefined);
    if (content !== undefined) checkSettings(site, path, { content, action: "copy" });
  }
}
