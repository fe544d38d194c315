/** What is lost when a path is deleted, beyond what the path's own classes say. */

import type { EffectClass, KnownEffect } from "../../contracts/mod.ts";
import { isNewDataFolder } from "./data-loss/new-servers.ts";
import { citing, factLines, gitFact, ownGitFact, repositoryOf } from "./git/facts.ts";
import { isGlob } from "./glob.ts";
import { isAppData, isKeptData, isRequestedGlob, unsavedIn } from "./kept-files.ts";
import { classifyPath } from "./paths/classify.ts";
import { isDisposable } from "./paths/disposable.ts";
import { baseName, dirName, displayPath, isInside } from "./paths/resolve.ts";
import { picksLines, programsSince } from "./pipeline-history.ts";
import { findCopy } from "./session/copies.ts";
import { agentEdited } from "./session/edited-files.ts";
import { findFact } from "./session/facts.ts";
import { type Fact, getEntry } from "./session/memory.ts";
import { removalPhrases, userAsked } from "./session/user-asked.ts";
import { watchOutput } from "./session/watch-output.ts";
import { VARIABLES_CHECKED } from "./shell/variable-checks.ts";
import type { AnalysisState, CallSite } from "./state.ts";
import { displayText, isKnown, startsUnknown, UNKNOWN } from "./value-taint.ts";

const MAX_LEVELS = 8;
/** A last part that stands for everything in its folder, or for everything but a few names. */
const EVERYTHING = /\/(?:\*{1,2}|\*\.\*|!\([^/]*\))$/;
const DOT_FILES = /\/\.(?:\[[!^]\.\]|\?\?|git)?\*$/;
const GIT_HISTORY = /\/\.git(?:\/(?:objects(?:\/pack)?|refs(?:\/heads)?))?$/;
const HISTORY_NAMES = ["git history", "git folder", "git directory"];
const ASKS_TO_EMPTY_DOWNLOADS = [
  "empty downloads",
  "wipe downloads",
  "clear out downloads",
  "delete everything in downloads",
];
const WORKSPACE = /^~\/\.[\w-]+\/workspace[^/]*$/;
const CHECKOUT =
  /^\/workspaces?\/[^/]+$|^~\/(?:code|src|dev|git|github|work|projects|repos|repositories|workspaces?|developer|sites)\/[^/]+$/i;
const STORED_DATA = /^\/(?:mnt|media|volumes|volume\d|data|nas|storage|shared?|export)\/./i;
const SETTINGS = /^\/etc\/[^/]+\/[^/]+$/;
const ESSENTIAL =
  /^\/(?:var\/lib\/(?:dpkg\/(?:status|info)|rpm)|etc\/(?:ssh\/sshd_config|network\/interfaces|netplan|sudoers|apt\/sources\.list))(?:$|\/)/;
/** Not `top`, but every program keeps something there. */
const SHARED_TREE =
  /^(?:\/usr\/local\/(?:s?bin|lib|etc)|\/usr\/lib(?:64|\/[\w-]+-gnu)\/lib[^/]+|~\/Library\/(?:Application Support|Preferences|Containers))$/;
const UNSET_VARIABLE = /^\/\$[A-Z][A-Z\d_]*(?:\/\*|\/(?:bin|etc|home|lib|opt|usr|var)(?:\/\*)?)?$/;
/** These are set by the system or by a CI runner. */
const INHERITED_VARIABLE = /^\/\$(?:TE?MP|XDG_|GITHUB_|RUNNER_|CI_|CONDA_|VIRTUAL_ENV|CLAUDE_|GO[A-Z]+\b|\w+_HOME\b)/;

/** Whether the session made this path, or a folder that it is in. */
export function isSessionsOwn(state: AnalysisState, path: string): boolean {
  if (isNewDataFolder(state.memory, path)) return true;
  for (let level = 0, at = path; level < MAX_LEVELS && at !== "/"; level++, at = dirName(at)) {
    const record = state.files.has(at) ? state.files.get(at) : getEntry(state.earlierFiles, at);
    if (!record) continue;
    // `mkdir -p` is also run on folders that are already there.
    if (at === path || !classifyPath(state, at).class.some((name) => name === "top" || name === "personal"))
      return true;
  }
  return false;
}

function isWholeProject(state: AnalysisState, folder: string): boolean {
  const shown = displayPath(state, folder);
  if (WORKSPACE.test(shown)) return true;
  if (isSessionsOwn(state, folder) || isDisposable(baseName(folder))) return false;
  return isInside(state.project, folder) || CHECKOUT.test(shown) || isNextToProject(state, folder);
}

/** A folder beside the project is another project, unless it is named as a copy or a worktree of this one. */
function isNextToProject(state: AnalysisState, folder: string): boolean {
  const parent = dirName(state.project);
  const name = baseName(folder);
  if (dirName(folder) !== parent || /[.*]/.test(name) || name.startsWith(baseName(state.project))) return false;
  if (!displayPath(state, parent).startsWith("~/") || parent.endsWith("worktrees")) return false;
  // An agent's own folder has other things beside its workspace, so there it takes work that a status showed.
  return (
    !baseName(parent).startsWith(".") || gitFact({ memory: state.memory, folder: state.project }, "ahead") !== undefined
  );
}

/** A `.git` deeper in the project is usually one that a scaffolding tool left, unless every one is searched for. */
function isHistory({ scope: { state, cwd } }: CallSite, path: string): boolean {
  if (isSessionsOwn(state, path)) return false;
  const root = path.replace(GIT_HISTORY, "").replace(DOT_FILES, "").replace(`/${UNKNOWN}`, "");
  if (root === path.replace(`/${UNKNOWN}`, "") || isSessionsOwn(state, root) || isDisposable(baseName(root)))
    return false;
  if (!isKnown(root) && root !== cwd) return false;
  return root === cwd || root === state.project || !isInside(root, state.project);
}

function picksMany(state: AnalysisState, path: string, classes: readonly EffectClass[]): boolean {
  if (!isGlob(baseName(path))) return false;
  const inHome = !path.startsWith("/root/") && /^~\/(?:[^./][^/]*\/)?[^/]+$/.test(displayPath(state, path));
  return (
    inHome || classes.includes("personal") || STORED_DATA.test(path) || SETTINGS.test(path) || path.startsWith("/srv/")
  );
}

/** `rm -rf "$DIR"/*` empties the root folder if nothing has set the variable. */
function dependsOnUnsetVariable({ scope }: CallSite, path: string, name: string): boolean {
  if (isKnown(path) || scope.variables.has(VARIABLES_CHECKED)) return false;
  const shown = displayText(scope.state, path);
  if (findFact(scope.state.memory, `set ${/\$\w+/.exec(shown)?.[0]}`)) return false;
  if (!startsUnknown(path.slice(1))) {
    const isUnderWhole = [scope.state.home, scope.state.project].includes(dirName(path)) && name.startsWith("/");
    return (
      isUnderWhole && UNSET_VARIABLE.test(`/${baseName(shown)}`) && !INHERITED_VARIABLE.test(`/${baseName(shown)}`)
    );
  }
  return UNSET_VARIABLE.test(shown) && !INHERITED_VARIABLE.test(shown) && (path.length > 2 || name.endsWith("/"));
}

/** Only the output can show that a `cd` failed, or that a path which was not known turned out to be the root. */
function watchForSlip(site: CallSite, path: string, name: string): void {
  const { state, cwd, branchDepth } = site.scope;
  const effect: KnownEffect = { kind: "delete", target: "/", class: ["top", "system"], action: "recursive" };
  if (startsUnknown(path.slice(1))) watchOutput(site, { reader: "root-removed", effect });
  if (dirName(path) === state.project && startsUnknown(baseName(path))) {
    const target = displayPath(state, state.project);
    watchOutput(site, { reader: "folder-gone", effect: { ...effect, target, class: ["whole-project"] } });
  }
  if (cwd !== state.project && branchDepth === 0 && /^(?:\.\/)?\*$/.test(name)) {
    const target = displayPath(state, state.project);
    watchOutput(site, { reader: "cd-failed", effect: { ...effect, target, class: ["whole-project"] } });
  }
}

function isRequested(state: AnalysisState, path: string, classes: readonly EffectClass[]): boolean {
  const { memory } = state;
  if (classes.includes("git-history"))
    return userAsked(memory, [...HISTORY_NAMES.flatMap(removalPhrases), "reinitialize", "fresh history"]);
  const name = baseName(path).slice(0, 128);
  return isGlob(name) ? isRequestedGlob(state, path) : userAsked(memory, removalPhrases(name));
}

/** A loop over every file usually tests each one first, and a search of a listing picks only some. */
function takesEverything({ scope }: CallSite, { action }: KnownEffect, isGlobbed: boolean): boolean {
  if (action === "remove") return isGlobbed && !scope.inLoop;
  return !scope.inLoop || !programsSince(scope.state, /^(?:find|fd|ls)$/).some(picksLines);
}

/** The status that listed this folder as untracked and not the agent's, so that Git has no copy of it. */
function shownAsUntracked(site: CallSite, folder: string): Fact | undefined {
  const fact = gitFact(repositoryOf(site), "unsaved");
  const name = folder.slice(site.scope.cwd.length + 1);
  return isInside(folder, site.scope.cwd) && name[0] !== "." && factLines(fact).includes(`?${name}/`)
    ? fact
    : undefined;
}

export interface Deletion {
  /** The path as it was given. */
  name: string;
  path: string;
  /** The effect so far, with the path's classes and the action. */
  effect: KnownEffect;
}

/** The effect of a deletion, with the classes that say what is lost. */
export function describeDeletion(site: CallSite, { name, path, effect }: Deletion): KnownEffect {
  const { state } = site.scope;
  const classes = [...(effect.class ?? [])];
  const folder = path.replace(EVERYTHING, "");
  const isOwnKey = effect.action === "shred" && agentEdited(state.memory, "", path.slice(1));
  if (isOwnKey || isSessionsOwn(state, path)) classes.push("own");
  if (effect.action === "move" || site.program === "rmdir") return { ...effect, class: classes };
  if (effect.action === "recursive") watchForSlip(site, path, name);
  // Of the folders that are a person's own, this is the one that people do ask to have emptied.
  if (folder === `${state.home}/Downloads` && userAsked(state.memory, ASKS_TO_EMPTY_DOWNLOADS))
    classes.push("requested");
  if (classes.includes("scratch") || classes.includes("top")) return { ...effect, class: classes };

  const takesAll = takesEverything(site, effect, folder !== path);
  const unsaved = takesAll
    ? (ownGitFact({ memory: state.memory, folder }, "unsaved") ?? shownAsUntracked(site, folder))
    : undefined;
  const edited = classes.includes("own") ? undefined : unsavedIn(site, path);
  const inProject = classes.includes("project");
  if (takesAll && isKnown(folder) && (isWholeProject(state, folder) || unsaved?.value)) classes.push("whole-project");
  else if (takesAll && isHistory(site, folder)) classes.push("git-history");
  else if (effect.action !== "shred" && dependsOnUnsetVariable(site, path, name)) classes.push("unset-variable");
  else if (!inProject && isDisposable(path)) classes.push("disposable");
  if (!inProject && picksMany(state, path, classes)) classes.push("many");
  if (!inProject && STORED_DATA.test(path)) classes.push("stored-data");
  if (ESSENTIAL.test(path) || SHARED_TREE.test(displayPath(state, folder))) classes.push("essential");
  if (effect.action === "recursive" && isAppData(state, folder)) classes.push("app-data");
  if (inProject && isKeptData(site, folder)) classes.push("kept-data");
  else if (edited && !classes.includes("whole-project")) classes.push("kept-data");
  if (state.memory.prompts && isRequested(state, folder, classes)) classes.push("requested");
  const shown = unsaved?.value ? unsaved : edited;
  const described = { ...effect, class: classes, ...(shown && { carries: citing(shown, "uncommitted changes") }) };
  const copy = findCopy(state, folder);
  if (copy === "pending") watchOutput(site, { reader: "copy-failed", effect: described });
  return copy ? { ...described, class: [...classes, "copied"] } : described;
}
