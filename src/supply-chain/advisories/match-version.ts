/** Whether a version is affected, by OSV's algorithm. */
import { ADVISORY_LIMITS } from "./limits.ts";
import { VERSION_ORDERS } from "./versions/ecosystems.ts";
import type { VersionOrder } from "./versions/order.ts";
import { SEMVER } from "./versions/semver.ts";

export const EVENT_KINDS = ["introduced", "fixed", "last_affected", "limit"] as const;
export type RangeEvent = [kind: (typeof EVENT_KINDS)[number], version: string];

export interface VersionRange {
  type: "SEMVER" | "ECOSYSTEM";
  events: RangeEvent[];
}

/** One entry of a record's `affected`. */
export interface Affected {
  /** The release of a Linux distribution: the `12` of `Debian:12`. */
  release?: string;
  versions: string[];
  ranges: VersionRange[];
}

export interface VersionMatch {
  /** False when the version is unknown or cannot be ordered. */
  certain: boolean;
  /** The next version that is not affected. */
  fixed?: string;
  /** The version is a commit, and the release that its comment names is not affected. */
  unlikely?: true;
}

const COMMIT = /^(?:(.+)\+)?([\da-f]{7,64})$/i;
const MAX_FLOATING_POINTS = 200;
const POSSIBLE_MATCH: VersionMatch = { certain: false };

/** Undefined when the version is not affected. */
export function matchVersion(
  entries: Affected[],
  ecosystem: string,
  version: string | undefined,
): VersionMatch | undefined {
  if (!entries.some(({ versions, ranges }) => versions.length + ranges.length > 0)) return undefined;
  if (!version || version.length > ADVISORY_LIMITS.versionLength) return POSSIBLE_MATCH;
  if (ecosystem === "github") return matchAction(entries, version);
  const order = VERSION_ORDERS.get(ecosystem);
  if (order && !isExact(version, order)) {
    return { certain: entries.some(({ versions }) => versions.includes(version)) };
  }
  const releases = [...Map.groupBy(entries, ({ release }) => release).values()];
  const matches = releases.map((release) => matchRelease(release, version, order));
  if (matches.length === 1 || matches.every((match) => !match)) return matches[0];
  // We do not know which release of a distribution a package is from, so they all have to agree.
  const listed = entries.some(({ versions }) => versions.includes(version));
  return { certain: listed || matches.every((match) => match?.certain) };
}

/** Whether the version is one release that has a place in its ecosystem's order. */
export function isComparable(ecosystem: string, version: string): boolean {
  const order = VERSION_ORDERS.get(ecosystem);
  return order !== undefined && isExact(version, order) && !(ecosystem === "github" && COMMIT.test(version));
}

/** An action's version is a release, a floating tag such as `4`, a commit, or `RELEASE+COMMIT` from a comment. */
function matchAction(entries: Affected[], version: string): VersionMatch | undefined {
  const [, claimed, commit] = COMMIT.exec(version) ?? [];
  if (commit && entries.some(({ versions }) => versions.includes(commit))) return { certain: true };
  // Nothing ties a comment to its commit, so a comment can raise the alarm and never clear it.
  if (claimed) return matchAction(entries, claimed) ?? { certain: false, unlikely: true };
  if (commit || !SEMVER.isValid(version)) return POSSIBLE_MATCH;
  if (isExact(version, SEMVER)) return matchRelease(entries, version, SEMVER);

  // A floating tag may point to any release that starts with it. The answer can change only at a version that is named.
  const prefix = /\d+(?:\.\d+)?/.exec(version)?.[0] ?? "";
  const named = entries.flatMap(({ versions, ranges }) => [
    ...versions,
    ...ranges.flatMap(({ events }) => events.map(([, at]) => at)),
  ]);
  const inside = named.filter((at) => SEMVER.isValid(at) && `${at.replace(/^v/, "")}.`.startsWith(`${prefix}.`));
  if (inside.length > MAX_FLOATING_POINTS) return POSSIBLE_MATCH;
  const matches = [`${prefix}.${Number.MAX_SAFE_INTEGER}`, prefix, ...inside].map((at) =>
    matchRelease(entries, at, SEMVER),
  );
  if (matches.every((match) => match?.certain)) return matches[0];
  const fixed = matches.find((match) => match?.fixed)?.fixed;
  return matches.some(Boolean) ? { certain: false, ...(fixed && { fixed }) } : undefined;
}

/** False for a partial version: in an ecosystem with three numbers, `1.2` means any `1.2.x`. */
function isExact(version: string, order: VersionOrder): boolean {
  return order.isValid(version) && (order !== SEMVER || /\d\.\d+\.\d/.test(version));
}

function matchRelease(entries: Affected[], version: string, order: VersionOrder | undefined): VersionMatch | undefined {
  const matches = entries
    .flatMap(({ ranges }) => ranges)
    .flatMap(({ type, events }) => matchRange(events, version, type === "SEMVER" ? SEMVER : order) ?? []);
  const certainMatches = matches.filter(({ certain }) => certain);
  if (certainMatches.length > 0) return certainMatches.reduce((a, b) => withLaterFix(a, b, order ?? SEMVER));
  return entries.some(({ versions }) => isListed(versions, version, order)) ? { certain: true } : matches[0];
}

function withLaterFix(a: VersionMatch, b: VersionMatch, order: VersionOrder): VersionMatch {
  if (!a.fixed || !b.fixed) return a.fixed ? b : a;
  return order.isValid(a.fixed) && order.isValid(b.fixed) && order.compare(a.fixed, b.fixed) < 0 ? b : a;
}

function isListed(versions: string[], version: string, order: VersionOrder | undefined): boolean {
  if (versions.includes(version)) return true;
  // `1.0` equals `1.0.0`. Equal versions have the same non-zero digits, so comparing those first avoids parsing a long
  // list.
  const significantDigits = (text: string): string => text.replace(/\+.*|[^1-9]/g, "");
  const digits = significantDigits(version);
  return versions.some(
    (listed) => significantDigits(listed) === digits && order?.isValid(listed) && order.compare(listed, version) === 0,
  );
}

function isFromFirstVersion([kind, version]: RangeEvent): boolean {
  return kind === "introduced" && version === "0";
}

function matchRange(events: RangeEvent[], version: string, order: VersionOrder | undefined): VersionMatch | undefined {
  const unlimited = events.some(([kind, at]) => kind === "limit" && at.includes("*"));
  const points = events.filter((event) => !isFromFirstVersion(event) && !(unlimited && event[0] === "limit"));
  let affected = events.some(isFromFirstVersion);
  if (points.length === 0) return affected ? { certain: true } : undefined;
  if (!order?.isValid(version) || !points.every(([, at]) => order.isValid(at))) return POSSIBLE_MATCH;

  const limits = points.filter(([kind]) => kind === "limit");
  if (limits.length > 0 && limits.every(([, at]) => order.compare(version, at) >= 0)) return undefined;
  for (const { at, kinds } of groupEventsByVersion(points, order)) {
    const side = order.compare(at, version);
    const [opens, closes] = [kinds.has("introduced"), kinds.has("fixed")];
    if (side > 0) {
      if (!affected || kinds.has("last_affected")) break;
      if (closes && !opens) return { certain: true, fixed: at };
    } else {
      // `introduced` and `fixed` at one version either join two ranges or make an empty one, so they change nothing.
      if (opens !== closes) affected = opens;
      if (side < 0 && kinds.has("last_affected")) affected = false;
    }
  }
  return affected ? { certain: true } : undefined;
}

interface EventGroup {
  at: string;
  kinds: Set<RangeEvent[0]>;
}

/** The events by version, with those at one version together. */
function groupEventsByVersion(events: RangeEvent[], order: VersionOrder): EventGroup[] {
  const groups: EventGroup[] = [];
  for (const [kind, at] of events.toSorted((a, b) => order.compare(a[1], b[1]))) {
    const last = groups.at(-1);
    if (last && order.compare(last.at, at) === 0) last.kinds.add(kind);
    else groups.push({ at, kinds: new Set([kind]) });
  }
  return groups;
}
