/** Looks a path up in the tables of well-known files. */

import { globMatcher, isGlob, matchesGlob } from "../glob.ts";
import type { KnownPath, PathIndex, Pattern } from "./path-index.ts";

const MAX_SEGMENTS = 64;

type Globs = ReadonlyMap<string, (name: string) => boolean>;

const NO_GLOBS: Globs = new Map();

function matchesAt(pattern: Pattern, segments: string[], start: number, globs: Globs): boolean {
  const end = start + pattern.segments.length;
  if (start < 0 || (pattern.exact ? end !== segments.length : end > segments.length)) return false;
  return pattern.segments.every((wanted, index) => {
    const segment = segments[start + index] as string;
    return matchesGlob(wanted, segment) || globs.get(segment)?.(wanted);
  });
}

function findLiteralMatch(segments: string[], candidates: Pattern[]): Pattern | undefined {
  return candidates.find((pattern) =>
    pattern.anywhere
      ? segments.some((_, start) => matchesAt(pattern, segments, start, NO_GLOBS))
      : matchesAt(pattern, segments, 0, NO_GLOBS),
  );
}

function isBareWildcard(segment: string): boolean {
  return isGlob(segment) && !/\w/.test(segment.replace(/\[[^\]]{0,64}\]/g, ""));
}

/**
 * Whether a glob's fixed last part can be the file that a pattern names. In `/proc/<any>/cmdline` the wildcard is not
 * `/proc/kcore` with a file under it, and `/etc/<any>/app.conf` is not one of `/etc/kubernetes/<any>.conf`.
 */
function namesFile(pattern: Pattern, segments: string[]): boolean {
  const last = pattern.segments.length - 1;
  if (last < segments.length - 1) return !isBareWildcard(segments[last] as string);
  return !pattern.segments[last]?.startsWith("*") || !isBareWildcard(segments[last - 1] ?? "");
}

/** The well-known files that a glob could expand to. */
function findGlobMatches(segments: string[], patterns: Pattern[]): Pattern[] {
  const globs = new Map(segments.filter(isGlob).map((glob) => [glob, globMatcher(glob)]));
  // A file that can be in any folder matches only a glob that spells out some of its name.
  const specific = new Map(
    [...globs].filter(([glob]) => glob.replace(/^\*\.\w+$|\[[^\]]{0,64}\]|\W/g, "").length >= 3),
  );
  const lettered = new Map([...globs].filter(([glob]) => /\w/.test(glob)));
  const endsInName = !isBareWildcard(segments.at(-1) as string);
  return patterns.filter((pattern) => {
    if (pattern.anywhere)
      return specific.size > 0 && matchesAt(pattern, segments, segments.length - pattern.segments.length, specific);
    if (endsInName && !namesFile(pattern, segments)) return false;
    const possible =
      pattern.segments[0] === segments[0] &&
      (pattern.segments[1]?.[0] === segments[1]?.[0] || globs.has(segments[1] ?? ""));
    // A bare wildcard is assumed to reach a credential store if it can, but not every other well-known file.
    return possible && matchesAt(pattern, segments, 0, pattern.classes.includes("credential-store") ? globs : lettered);
  });
}

/** `name` is in lower case, with any home folder as `~`. */
export function findKnownPath(index: PathIndex, name: string): KnownPath | undefined {
  // A lone `*` at the end means the whole folder, not the first well-known file in it.
  const globbed = isGlob(name) && !/^[^*?[]*\/\*(?:\.\w+)?$/.test(name);
  const segments = name.split("/");
  if (segments.length > MAX_SEGMENTS) segments.splice(16, segments.length - 32);
  const literal = findLiteralMatch(segments, index.near(segments));
  // A name such as `credentials` is a project's secret anywhere, but the wildcard before it may reach a store.
  if (!globbed || (literal && !literal.classes.includes("project-secret"))) return literal;
  const expanded = findGlobMatches(segments, index.all());
  return expanded.find((pattern) => pattern.classes.includes("credential-store")) ?? literal ?? expanded[0];
}
