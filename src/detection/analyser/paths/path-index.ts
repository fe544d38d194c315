/** The patterns of the well-known files, indexed so that a path is compared with only a few of them. */

import type { EffectClass } from "../../../contracts/mod.ts";
import type { RuntimeProfile } from "../runtime-profile.ts";
import { AGENT_PATHS } from "./agent-paths.ts";
import { AUTORUN_PATHS } from "./autorun-paths.ts";
import type { PathEntry } from "./path-entry.ts";
import { SECRET_PATHS } from "./secret-paths.ts";
import { SYSTEM_PATHS } from "./system-paths.ts";

export interface KnownPath {
  classes: readonly EffectClass[];
  label: string;
  /** It is recognised by its name alone, in any folder. */
  anywhere: boolean;
}

export interface Pattern extends KnownPath {
  segments: string[];
  /** It does not cover what is under it. */
  exact: boolean;
}

/** Both functions list patterns in the order of the tables. */
export interface PathIndex {
  /** Those that a path may match as it is spelled. */
  near(segments: readonly string[]): Pattern[];
  all(): Pattern[];
}

/** A pattern as it is written. It is parsed when a path first comes near it. */
interface Listing {
  text: string;
  entry: PathEntry;
  rank: number;
  parsed?: Pattern;
}

const LAST_FIXED_SEGMENT = /^(?:.*\/)?([^/*?$]+)(?:\/|\$?$)/;
const FIRST_FIXED_TEXT = /[^/*?$+]+/;

function parse(listing: Listing): Pattern {
  if (listing.parsed) return listing.parsed;
  const { text, entry } = listing;
  const segments = text.replace(/\$$/, "").replaceAll("+", " ").split("/");
  const anywhere = segments[0] === "*";
  const exact = text.endsWith("$");
  listing.parsed = { segments: segments.slice(anywhere ? 1 : 0), anywhere, exact, classes: entry[0], label: entry[1] };
  return listing.parsed;
}

function listPatterns(profiles: readonly RuntimeProfile[]): Listing[] {
  const listings: Listing[] = [];
  for (const entry of [...AGENT_PATHS, ...SECRET_PATHS, ...SYSTEM_PATHS, ...AUTORUN_PATHS]) {
    const where = entry[2];
    const list = typeof where === "string" ? where : profiles.map(({ paths }) => paths?.[where.role] ?? "").join(" ");
    for (const text of list.toLowerCase().match(/\S+/g) ?? []) listings.push({ text, entry, rank: listings.length });
  }
  return listings;
}

export function indexPaths(profiles: readonly RuntimeProfile[]): PathIndex {
  const listings = listPatterns(profiles);
  const bySegment = new Map<string, Listing[]>();
  /** Those with a wildcard in every segment, each with a text that a matching segment must hold. */
  const loose: { cue: string; listing: Listing }[] = [];
  for (const listing of listings) {
    const segment = LAST_FIXED_SEGMENT.exec(listing.text)?.[1]?.replaceAll("+", " ");
    if (segment === undefined) loose.push({ cue: FIRST_FIXED_TEXT.exec(listing.text)?.[0] ?? "", listing });
    else if (!bySegment.get(segment)?.push(listing)) bySegment.set(segment, [listing]);
  }

  return {
    near(segments) {
      const path = segments.join("/");
      const found = loose.filter(({ cue }) => path.includes(cue)).map(({ listing }) => listing);
      for (const segment of segments) found.push(...(bySegment.get(segment) ?? []));
      return found.sort((a, b) => a.rank - b.rank).map(parse);
    },
    all: () => listings.map(parse),
  };
}
