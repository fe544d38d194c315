/** Uncommitted changes: how Git prints them, and what its commands do to them. */
import { isGlob, matchesGlob } from "../glob.ts";
import { isInside } from "../paths/resolve.ts";

/** A letter, then a path. The letter is `M` for modified, `S` for staged, `?` for untracked or `!` for ignored. */
export type Change = string;

/** Stands for changes that the user spoke of, but that no command has listed. */
export const UNLISTED = "your uncommitted changes";

const MAX_LINES = 2000;
const MAX_LINE_LENGTH = 300;
const SHORT_STATUS = /^(?:([ MADRCT])([ MADT])|(\?\?|!!)|M) (?:.* -> )?"?([^\s"][^"]*)"?$/;
const LONG_STATUS = /^\s+(?:modified|new file|renamed|typechange): +(?:.* -> )?(\S.*)$/;
const CONFLICT =
  /^(?:UU|AA|DU|UD) |^Unmerged paths|still merging|rebase in progress|^You are currently (?:reb|cherry)/m;
const SECTIONS: [heading: RegExp, letter: string][] = [
  [/^Changes to be committed/, "S"],
  [/^Changes not staged|local changes to the following files would be/, "M"],
  [/^Untracked files|untracked working tree files would be/, "?"],
  [/^Ignored files/, "!"],
];

export function outputLines(output: string): string[] {
  return output
    .split(output.includes("\r") ? /\r?\n/ : "\n", MAX_LINES)
    .filter((line) => line.length <= MAX_LINE_LENGTH);
}

function parseShort(line: string): Change | undefined {
  const [, index = " ", tree = "M", other, path] = SHORT_STATUS.exec(line) ?? [];
  if (path === undefined) return undefined;
  if (other) return `${other[0]}${path}`;
  // Bringing a deleted file back loses nothing.
  if (tree === "D" || (tree === " " && /[ D]/.test(index))) return undefined;
  return `${tree === " " ? "S" : "M"}${path}`;
}

/** The files under the headings of a long status, or of a refusal to overwrite them. */
export function parseSections(output: string): Change[] {
  let letter: string | undefined;
  return outputLines(output).flatMap((line) => {
    if (/^\S/.test(line)) letter = SECTIONS.find(([heading]) => heading.test(line))?.[1];
    const path = LONG_STATUS.exec(line)?.[1];
    if (path !== undefined) return /\((?:new commits|\w+ content)/.test(path) ? [] : `${letter ?? "M"}${path}`;
    const bare = letter && /^(?:\t| {2,})([^\s(:][^:]*)$/.exec(line)?.[1];
    return bare ? `${letter}${bare}` : [];
  });
}

export function parseStatus(output: string): Change[] {
  const changes = [...outputLines(output).flatMap((line) => parseShort(line) ?? []), ...parseSections(output)];
  // In the middle of a merge, what is staged came from the other branch.
  return CONFLICT.test(output) ? changes.filter((change) => change[0] !== "S") : changes;
}

/** The files of a diff, whether as a patch, a summary or a list of names. */
export function parseDiff(output: string): string[] {
  const lines = outputLines(output.split(/^commit [\da-f]{7}/m, 1)[0] ?? "").filter(Boolean);
  if (lines.every((line) => /^[\w./@-]+$/.test(line) && /[./]/.test(line))) return lines;
  return lines.flatMap(
    (line) =>
      /^(?:diff --git a\/\S+ b\/|M\t|\+\+\+ b\/)(\S+)$|^ ?(\S+) +\| +\d+ [+-]*\+/.exec(line)?.findLast(Boolean) ?? [],
  );
}

/** Whether any of the paths given to Git covers a change. No paths cover every change. */
export function covers(paths: readonly string[], change: Change): boolean {
  const file = change.slice(1).replace(/\/$/, "");
  return (
    paths.length === 0 ||
    paths.some((given) => {
      const path = given.replace(/^\.\/|^:\/|\/$/g, "");
      if (path === "" || path === "." || path === "*") return true;
      return isGlob(path) ? matchesGlob(path, file) : isInside(file, path) || file.endsWith(`/${path}`);
    })
  );
}

/** What a command does to the changes that have one of the letters and that the paths cover. */
export type Step = [verb: "stage" | "commit" | "stash" | "discard", letters: string, ...paths: string[]];

export function affectedBy([, letters = "", ...paths]: readonly string[], changes: readonly Change[]): Change[] {
  return changes.filter((change) => letters.includes(change.charAt(0)) && covers(paths, change));
}

export function afterStep(changes: readonly Change[], step: readonly string[]): Change[] {
  const affected = affectedBy(step, changes);
  const rest = changes.filter((change) => !affected.includes(change));
  return step[0] === "stage" ? [...rest, ...affected.map((change) => `S${change.slice(1)}`)] : rest;
}

/** The changes in a few words, for a headline. */
export function describeChanges(changes: readonly Change[]): string {
  const paths = [...new Set(changes.map((change) => change.slice(1)))];
  return paths.length > 2 ? `${paths[0]} and ${paths.length - 1} other files` : paths.join(" and ");
}
