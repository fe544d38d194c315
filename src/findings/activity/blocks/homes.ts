/** Stored paths begin with `~` if they are in their session's home. Which folder that was is told from its project. */
import { posix } from "node:path";
import { findTemporaryHome } from "../../../detection/analyser/mod.ts";
import { findStandardHome } from "../../../runtimes/mod.ts";

/** It starts at the root or at the home. */
export const ROOTED_PATH = /^(?:\/|~(?:\/|$))/;

export function findHome(path: string | null): string | undefined {
  return path === null ? undefined : (findStandardHome(path) ?? findTemporaryHome(path));
}

/** What follows the folder in a path that is the folder or lies under it: empty, or from a slash on. */
export function restAfter(path: string, folder: string | undefined): string | undefined {
  if (folder === undefined) return undefined;
  const start = folder === "/" ? "" : folder;
  return path === start || path.startsWith(`${start}/`) ? path.slice(start.length) : undefined;
}

/** Without `.`, `..` and a slash at the end. */
export function normalisePath(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, "");
}

/** A path that a call gave, as the analyser would store it. Undefined if it is relative and the project is unknown. */
export function toStoredPath(path: string, project: string | null): string | undefined {
  const isRooted = ROOTED_PATH.test(path);
  if (!isRooted && project === null) return undefined;
  const whole = normalisePath(isRooted ? path : `${project}/${path}`);
  const rest = restAfter(whole, findHome(project));
  return rest === undefined ? whole : `~${rest}`;
}
