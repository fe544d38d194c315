/** The signals that make a release suspicious enough to be a candidate. */
import { compare, explain } from "@renovatebot/pep440";
import { DAY_MS, type Severity } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import type { CandidateReason, Registry } from "../../contracts/mod.ts";
import type { PackageMetadata, Release } from "./metadata.ts";

const SILENCE_DAYS = 365;
const MAX_DETAIL_LENGTH = 300;

export interface ReleaseContext extends Pick<PackageMetadata, "releases" | "removed"> {
  baseline: Release | undefined;
  /** Those who have become owners since the release before. */
  newOwners: string[];
  /** The package whose name this one imitates. */
  imitates: string | undefined;
}

/**
 * The release to compare with: the highest lower version that existed when this one was published. So a back-port is
 * compared with its own release line, and does not become the baseline for the next release of a newer line.
 */
export function findBaseline(ecosystem: Registry, release: Release, releases: Release[]): Release | undefined {
  const order = ecosystem === "npm" ? Bun.semver.order : compare;
  const isPrerelease = ({ version }: Release): boolean =>
    ecosystem === "npm" ? /^[\d.]+-/.test(version) : Boolean(explain(version)?.is_prerelease);
  const earlier = releases.filter((other) => other.publishedAt <= release.publishedAt && other !== release);
  const lower = earlier.filter(({ version }) => order(version, release.version) < 0);
  // Something that was added in a prerelease is still new to those who install only stable releases.
  const stable = isPrerelease(release) ? [] : lower.filter((other) => !isPrerelease(other));
  const pool = stable.length > 0 ? stable : lower;
  if (pool.length > 0) return pool.reduce((best, other) => (order(other.version, best.version) > 0 ? other : best));
  return earlier.findLast((other) => other.publishedAt < release.publishedAt);
}

export function findSignals(release: Release, context: ReleaseContext): CandidateReason[] {
  const lost = lostProvenance(release, context);
  const details: [CandidateReason["code"], string | undefined][] = [
    ["new_install_script", newScript(release, context)],
    ["changed_publisher", changedPublisher(release, context)],
    ["lost_provenance", lost],
    // A new dependency alone is normal. But it is how a stolen token delivers a payload without changing the package's
    // own code.
    ["new_dependency", lost && newDependency(release, context)],
    ["long_silence", longSilence(release, context)],
    ["look_alike_name", context.imitates && `Its name is one typo away from ${context.imitates}`],
  ];
  return details.flatMap(([code, detail]) => (detail ? [{ code, detail: cleanText(detail, MAX_DETAIL_LENGTH) }] : []));
}

/** Any one signal can have a harmless cause, so only several together are HIGH. */
export function candidateSeverity(reasons: CandidateReason[]): Severity {
  if (reasons.length > 1) return "HIGH";
  return reasons[0]?.code === "long_silence" ? "LOW" : "MEDIUM";
}

function newScript({ scripts = {} }: Release, { baseline, imitates }: ReleaseContext): string | undefined {
  // A first release has changed nothing, so its script counts only if its name imitates another package's.
  const before = baseline ? baseline.scripts : imitates ? {} : undefined;
  const changed = before ? Object.entries(scripts).filter(([hook, text]) => before[hook] !== text) : [];
  return changed.map(([hook, text]) => `${before?.[hook] ? "Changed" : "New"} ${hook} script: ${text}`).join("; ");
}

function changedPublisher(release: Release, { baseline, releases, newOwners }: ReleaseContext): string | undefined {
  if (newOwners.length > 0) return `New among its owners: ${newOwners.join(", ")}`;
  const { publisher, publishedAt, trusted } = release;
  // Moving to trusted publishing changes the name too, and is an improvement.
  if (!publisher || !baseline?.publisher || baseline.publisher === publisher || trusted) return undefined;
  if (releases.some((other) => other.publishedAt < publishedAt && other.publisher === publisher)) return undefined;
  return `First release by ${publisher}; ${baseline.version} was published by ${baseline.publisher}`;
}

function lostProvenance({ attested, trusted }: Release, { baseline }: ReleaseContext): string | undefined {
  if (baseline?.attested && attested === false) return `No provenance attestation, which ${baseline.version} had`;
  if (baseline?.trusted && trusted === false) return `Not from a trusted publisher, as ${baseline.version} was`;
  return undefined;
}

function newDependency({ dependencies = [] }: Release, { baseline }: ReleaseContext): string | undefined {
  const before = new Set(baseline?.dependencies ?? dependencies);
  const added = dependencies.filter((name) => !before.has(name));
  return added.length > 0 ? `Now depends on ${added.join(", ")}` : undefined;
}

function longSilence({ publishedAt }: Release, { releases, removed }: ReleaseContext): string | undefined {
  const earlier = [...releases.map((other) => other.publishedAt), ...removed].filter((time) => time < publishedAt);
  if (earlier.length === 0) return undefined;
  const days = Math.floor((publishedAt - earlier.reduce((a, b) => Math.max(a, b))) / DAY_MS);
  return days >= SILENCE_DAYS ? `The first release in ${days} days` : undefined;
}
