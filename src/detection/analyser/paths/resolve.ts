/** Resolves and takes apart paths, as text only: the analyser never looks at the disk. */
import type { AnalysisState, Scope } from "../state.ts";
import { startsUnknown, stripTags } from "../value-taint.ts";

/** The home folder to use when the transcript does not name one. */
export const UNKNOWN_HOME = "/home/~";

const MAX_PATH = 4096;
const NEEDS_NORMALISING = /\/\/|\/\.\.?(?:\/|$)|.\/$/;
/** Prefixes that give another path to the same file: macOS's `/private`, and a process's view of the root. */
const ALIAS = /^(?:\/private(?=\/(?:etc|var|tmp)(?:\/|$))|\/System\/Volumes\/Data(?=\/)|\/proc\/[^/]+\/root(?=\/))+/;

function normalisePath(path: string): string {
  if (!NEEDS_NORMALISING.test(path)) return path;
  const kept: string[] = [];
  for (const segment of path.split("/")) {
    if (segment === "..") kept.pop();
    else if (segment !== "" && segment !== ".") kept.push(segment);
  }
  return `/${kept.join("/")}`;
}

export function homeFolder(scope: Scope): string {
  return scope.variables.get("HOME")?.[0] ?? scope.state.home;
}

/** Replaces a leading `~` or `~user`. */
export function expandTilde(scope: Scope, text: string): string {
  if (text[0] !== "~") return text;
  return text.replace(/^~([\w.-]*)(?=\/|$)/, (_, user: string) => {
    if (user === "") return homeFolder(scope);
    return user === "root" ? "/root" : `/home/${user}`;
  });
}

/** The absolute path that a name refers to, without following links. */
export function absolutePath(scope: Scope, name: string): string {
  const text = expandTilde(scope, stripTags(name));
  const rooted = text[0] === "/" ? text : startsUnknown(text) ? `/${text}` : `${scope.cwd}/${text}`;
  const path = normalisePath(rooted).replace(ALIAS, "");
  return path.length > MAX_PATH ? path.slice(0, MAX_PATH) : path;
}

export function baseName(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function dirName(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 1));
}

export function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
}

/** The path as people write it, with `~` for the session's home. */
export function displayPath(state: AnalysisState, path: string): string {
  if (isInside(path, state.home)) return `~${path.slice(state.home.length)}`;
  return startsUnknown(path.slice(1)) ? path.slice(1) : path;
}
