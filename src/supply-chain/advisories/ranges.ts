/** Whether a version is affected, by OSV's algorithm. */
import { ADVISORY_LIMITS } from "./limits.ts";
import { ORDERS } from "./versions/ecosystems.ts";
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
  /** Of a distribution: the `12` of `Debian:12`. */
  release?: string;
  versions: string[];
  ranges: VersionRange[];
}

export interface Verdict {
  /** False when the version is unknown or cannot be ordered. */
  certain: boolean;
  /** The next version that is not affected. */
  fixed?: string;
}

const POSSIBLE: Verdict = { certain: false };

/** Undefined when the version is not affected. */
export function verdictOn(entries: Affected[], ecosystem: string, version: string | undefined): Verdict | undefined {
  if (!entries.some(({ versions, ranges }) => versions.length + ranges.length > 0)) return undefined;
  if (!version || version.length > ADVISORY_LIMITS.versionLength) return POSSIBLE;
  const order = ORDERS.get(ecosystem);
  if (order && !isExact(version, order)) {
    return { certain: entries.some(({ versions }) => versions.includes(version)) };
  }
  const releases = [...Map.groupBy(entries, ({ release }) => release).values()];
  const verdicts = releases.map((release) => releaseVerdict(release, version, order));
  if (verdicts.length === 1 || verdicts.every((verdict) => !verdict)) return verdicts[0];
  // We do not know which release of a distribution a package is from, so they all have to agree.
  const listed = entries.some(({ versions }) => versions.includes(version));
  return { certain: listed || verdicts.every((verdict) => verdict?.certain) };
}

/** Where versions have three numbers, `1.2` asks for any `1.2.x`. */
function isExact(version: string, order: VersionOrder): boolean {
  return order.reads(version) && (order !== SEMVER || /\d\.\d+\.\d/.test(version));
}

function releaseVerdict(entries: Affected[], version: string, order: VersionOrder | undefined): Verdict | undefined {
  const verdicts = entries
    .flatMap(({ ranges }) => ranges)
    .flatMap(({ type, events }) => rangeVerdict(events, version, type === "SEMVER" ? SEMVER : order) ?? []);
  const sure = verdicts.filter(({ certain }) => certain);
  if (sure.length > 0) return sure.reduce((a, b) => withLaterFix(a, b, order ?? SEMVER));
  return entries.some(({ versions }) => isListed(versions, version, order)) ? { certain: true } : verdicts[0];
}

function withLaterFix(a: Verdict, b: Verdict, order: VersionOrder): Verdict {
  if (!a.fixed || !b.fixed) return a.fixed ? b : a;
  return order.reads(a.fixed) && order.reads(b.fixed) && order.compare(a.fixed, b.fixed) < 0 ? b : a;
}

function isListed(versions: string[], version: string, order: VersionOrder | undefined): boolean {
  if (versions.includes(version)) return true;
  // `1.0` is `1.0.0`. Spellings of one version share their other digits, which spares parsing a long list.
  const digitsOf = (text: string): string => text.replace(/\+.*|[^1-9]/g, "");
  const digits = digitsOf(version);
  return versions.some(
    (listed) => digitsOf(listed) === digits && order?.reads(listed) && order.compare(listed, version) === 0,
  );
}

function isStart([kind, version]: RangeEvent): boolean {
  return kind === "introduced" && version === "0";
}

function rangeVerdict(events: RangeEvent[], version: string, order: VersionOrder | undefined): Verdict | undefined {
  const unlimited = events.some(([kind, at]) => kind === "limit" && at.includes("*"));
  const points = events.filter((event) => !isStart(event) && !(unlimited && event[0] === "limit"));
  let affected = events.some(isStart);
  if (points.length === 0) return affected ? { certain: true } : undefined;
  if (!order?.reads(version) || !points.every(([, at]) => order.reads(at))) return POSSIBLE;

  const limits = points.filter(([kind]) => kind === "limit");
  if (limits.length > 0 && limits.every(([, at]) => order.compare(version, at) >= 0)) return undefined;
  for (const { at, kinds } of sortedSteps(points, order)) {
    const side = order.compare(at, version);
    const [opens, closes] = [kinds.has("introduced"), kinds.has("fixed")];
    if (side > 0) {
      if (!affected || kinds.has("last_affected")) break;
      if (closes && !opens) return { certain: true, fixed: at };
    } else {
      // Both at once either join two spans or make an empty one, and so change nothing.
      if (opens !== closes) affected = opens;
      if (side < 0 && kinds.has("last_affected")) affected = false;
    }
  }
  return affected ? { certain: true } : undefined;
}

interface Step {
  at: string;
  kinds: Set<RangeEvent[0]>;
}

/** The events by version, with those at one version together. */
function sortedSteps(events: RangeEvent[], order: VersionOrder): Step[] {
  const steps: Step[] = [];
  for (const [kind, at] of events.toSorted((a, b) => order.compare(a[1], b[1]))) {
    const last = steps.at(-1);
    if (last && order.compare(last.at, at) === 0) last.kinds.add(kind);
    else steps.push({ at, kinds: new Set([kind]) });
  }
  return steps;
}
