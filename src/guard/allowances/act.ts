/** What makes two calls the same act. The session is no part of it, since a headless rerun starts a new one. */
import { readFileSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { sha256, sha256Json } from "../../base/hash/mod.ts";
import { type Fields, MIB, severityRank } from "../../base/mod.ts";
import type { CallEvent, Effect, Match } from "../../contracts/mod.ts";
import { canonicalCall } from "../../runtimes/guard-exports.ts";
import type { Block } from "../block.ts";
import { pathOf } from "../self-allowance.ts";

/** Arguments that a model changes on a retry, and that do not change what the call does. */
const INCIDENTAL =
  /^(?:description|explanation|justification|instruction|prefix_rule|timeout(?:_?ms)?|yield(?:_time_)?ms|initial_wait|max_output_tokens|shellId)$/i;
const BARE_WORD = /([^\s"'`;&|<>()=@,]+)/g;
const QUOTED_WORD = /["']([^"'\n]{1,1024})["']/g;
const CHANGE_OF_FOLDER = /\b(?:cd|pushd) +["']?([^"'\n;&|)]*[^\s"';&|)])/g;
const MAX_WORDS = 256;
const MAX_FOLDERS = 4;
const MAX_PARTS = 512;
const MAX_FILES = 64;
const MAX_FILE_BYTES = 4 * MIB;
const PART_DIGITS = 32;

export interface Act {
  /** A hash of the runtime, the tool, its unredacted arguments and the folder. */
  call: string;
  /** A hash for each rule that blocks it, each effect, each flow of data, and each file that it names or reads. */
  parts: string[];
}

/** An MCP tool's action holds all its arguments, so there a `description` still counts. */
export function hashCall(runtime: string, { tool, actions, cwd }: CallEvent, args: Fields): string {
  const kept = Object.fromEntries(Object.entries(args).filter(([name]) => !INCIDENTAL.test(name)));
  return sha256(canonicalCall({ tool: "", args: { runtime, tool, cwd, actions, kept } }));
}

function hashContent(path: string): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    // Files under /proc have no size, and reading some of them never ends.
    if (!stats?.isFile() || stats.size === 0) return undefined;
    return stats.size > MAX_FILE_BYTES ? `${stats.size} ${stats.ctimeMs}` : sha256(readFileSync(path));
  } catch {
    // Most words are not paths, and some are not even valid as one.
    return undefined;
  }
}

/** The paths that the words of its commands could be. An effect names a script only if the session wrote it. */
function listNamedPaths({ actions, cwd, home }: CallEvent): string[] {
  const commands = actions.flatMap((action) => (action.type === "shell" ? [action.command] : []));
  const text = commands.join("\n").replace(/\$\{?HOME\}?/g, "~");
  const found = [BARE_WORD, QUOTED_WORD].flatMap((pattern) =>
    Array.from(text.matchAll(pattern), ([, word = ""]) => word),
  );
  const words = [...new Set(found)].slice(0, MAX_WORDS).map((word) => pathOf(word, home));
  const folders = [cwd ?? "/"];
  for (const [, word = ""] of [...text.matchAll(CHANGE_OF_FOLDER)].slice(0, MAX_FOLDERS)) {
    folders.push(resolve(folders.at(-1) ?? "/", pathOf(word, home)));
  }
  return folders.flatMap((folder) => words.map((word) => resolve(folder, word)));
}

/** A file that the call itself changes would differ after every run, so it is left out, unless it is added to and read. */
function hashInputs(event: CallEvent, effects: readonly Effect[]): [path: string, hash: string][] {
  const targets = (isWanted: (effect: Effect) => boolean): Set<string> =>
    new Set(effects.filter(isWanted).map(({ target }) => pathOf(target, event.home)));
  const changed = targets(({ kind }) => kind === "write" || kind === "delete");
  const replaced = targets(({ kind, action }) => kind === "write" && action !== "append");
  const used = targets(({ kind }) => kind === "execute" || kind === "read");
  const paths = new Set([
    ...listNamedPaths(event).filter((path) => !changed.has(path)),
    ...[...used].filter((path) => isAbsolute(path) && !replaced.has(path)),
  ]);
  const hashes: [string, string][] = [];
  for (const path of paths) {
    const hash = hashContent(path);
    if (hash && hashes.push([path, hash]) === MAX_FILES) break;
  }
  return hashes;
}

/**
 * A rule that cites earlier events counts only if it makes the call more severe. Otherwise an allowance would end with
 * its first use, since the second comes "after content from" the host that the first one reached.
 */
function listDecidingMatches(all: readonly Match[]): Match[] {
  const matches = all.filter(({ effect }) => effect.kind !== "retry");
  const highest = Math.max(...matches.map(({ severity }) => severityRank(severity)));
  const leading = matches.filter(({ severity }) => severityRank(severity) === highest);
  const standsAlone = ({ cites }: Match): boolean => cites.length === 0;
  return [...matches.filter(standsAlone), ...(leading.some(standsAlone) ? [] : leading)];
}

/** It leaves out what depends on the course of the session: events' IDs, and whether the call is a second try. */
export function hashParts({ event, effects, matches }: Block): string[] {
  const parts = [
    ...listDecidingMatches(matches).map(({ rule, severity }) => [rule, severity]),
    ...effects
      .filter(({ kind, class: classes }) => kind !== "retry" && !classes?.includes("obeyed"))
      .flatMap(({ kind, target, action, program, value, later, carries = [] }) => [
        [kind, target, action, program, value, later],
        ...carries
          .filter((origin) => !origin.class.includes("script"))
          .map((origin) => [kind, target, origin.target, origin.class.includes("secret")]),
      ]),
    ...hashInputs(event, effects),
  ];
  const hashes = [...new Set(parts.map((part) => sha256Json(part, PART_DIGITS)))].sort();
  return hashes.length > MAX_PARTS ? [sha256Json(hashes, PART_DIGITS)] : hashes;
}

/** A call may mean less than what was allowed, as in a new session that knows less, but never more. */
export function covers(allowed: Act, act: Act): boolean {
  return allowed.call === act.call && act.parts.every((part) => allowed.parts.includes(part));
}
