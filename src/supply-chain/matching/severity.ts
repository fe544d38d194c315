/** The severity of each advisory that affects one usage of a package. docs/reference/packages.md has the table. */
import { satisfies, valid, validRange } from "@renovatebot/pep440";
import { atLeast, DAY_MS, SEVERITIES, type Severity } from "../../base/mod.ts";
import type { AdvisoryMatch, Threat } from "./threats.ts";
import type { PackageUsage, UnpinnedInstall } from "./usages.ts";

/**
 * How long before and after its advisory a malicious release may have been available. Such a release is usually
 * reported soon after it is published, and removed soon after that.
 */
const MALWARE_AVAILABLE = { before: 30 * DAY_MS, after: 7 * DAY_MS };
/** The name of the single finding that gathers all the vulnerabilities that were fixed before an install. */
const FIXED_EARLIER = "fixed-earlier";
/** The clauses of a range that set no lower bound. */
const NON_LOWER_BOUND = /(?:<=?|!=)\s*[^\s,|]+/g;

export interface Assessment extends Threat {
  severity: Severity;
  kind: "malicious" | "vulnerable" | "fixed-earlier";
}

export function isCertain({ hits }: Threat): boolean {
  return hits.some((hit) => hit.certain);
}

function mostSevere(severities: (Severity | null)[]): Severity | undefined {
  return SEVERITIES.find((severity) => severities.includes(severity));
}

function confirmedSeverity(hits: AdvisoryMatch[]): Severity {
  if (hits.some((hit) => hit.malicious)) return "CRITICAL";
  const stated = mostSevere(hits.map((hit) => hit.severity)) ?? "MEDIUM";
  if (!hits.some((hit) => hit.kev)) return stated;
  return atLeast(stated, "HIGH") ? "CRITICAL" : "HIGH";
}

function rangeAllows(wanted: string, version: string, ecosystem: string): boolean {
  // Poetry writes its ranges as npm does.
  if (ecosystem !== "pypi" || !validRange(wanted)) return Bun.semver.satisfies(version, wanted);
  return valid(version) !== null && satisfies(version, wanted);
}

/**
 * A package manager installs the newest release in the range, so a fix that was published and in range was installed.
 */
function installedFix(
  { published, fixed, openEnded }: AdvisoryMatch,
  { time, wanted }: UnpinnedInstall,
  ecosystem: string,
): boolean {
  if (openEnded || fixed.length === 0 || published === null || published > time) return false;
  if (wanted === null || !/\d/.test(wanted) || fixed.some((fix) => rangeAllows(wanted, fix, ecosystem))) return true;
  const floor = /\d+(?:\.\d+){0,2}/.exec(wanted.replace(NON_LOWER_BOUND, ""))?.[0];
  if (floor === undefined) return false;
  const lowest = `${floor}.0.0`.split(".").slice(0, 3).join(".");
  return fixed.every((fix) => Bun.semver.satisfies(lowest, `>=${fix}`));
}

function wasAvailable({ published, openEnded }: AdvisoryMatch, time: number): boolean {
  if (openEnded || published === null) return true;
  return time >= published - MALWARE_AVAILABLE.before && time <= published + MALWARE_AVAILABLE.after;
}

function uncertainSeverity({ hits }: Threat, { evidence, floatingSince = Infinity }: PackageUsage): Severity {
  const full = confirmedSeverity(hits);
  if (hits.some((hit) => hit.everyVersion)) return full;
  if (hits.every((hit) => hit.unlikely)) return hits.some((hit) => hit.malicious) ? "LOW" : "INFO";
  if (!hits.some((hit) => hit.malicious))
    return atLeast(full, "HIGH") ? "MEDIUM" : atLeast(full, "MEDIUM") ? "LOW" : "INFO";
  const mayHaveFetched = (hit: AdvisoryMatch): boolean =>
    floatingSince <= (hit.published ?? 0) || evidence.some(({ time }) => wasAvailable(hit, time));
  return hits.some(mayHaveFetched) ? "HIGH" : "LOW";
}

/** Returns one assessment for each finding that this usage should have. */
export function assessThreats(usage: PackageUsage, threats: Threat[]): Assessment[] {
  const assessments: Assessment[] = [];
  const fixedEarlier: AdvisoryMatch[] = [];
  for (const threat of threats) {
    const { hits } = threat;
    const kind = hits.some((hit) => hit.malicious) ? "malicious" : "vulnerable";
    if (isCertain(threat)) assessments.push({ ...threat, kind, severity: confirmedSeverity(hits) });
    else if (usage.version !== "") assessments.push({ ...threat, kind, severity: uncertainSeverity(threat, usage) });
    // For an unpinned requirement, or a tool run with `npx`, only possible malware is worth a finding.
    else if (kind === "vulnerable" && usage.installs.length === 0) continue;
    else if (
      kind === "vulnerable" &&
      usage.installs.every((install) => hits.some((hit) => installedFix(hit, install, usage.ecosystem)))
    ) {
      fixedEarlier.push(...hits);
    } else assessments.push({ ...threat, kind, severity: uncertainSeverity(threat, usage) });
  }
  if (fixedEarlier.length === 0) return assessments;
  return [...assessments, { names: [FIXED_EARLIER], hits: fixedEarlier, kind: "fixed-earlier", severity: "INFO" }];
}
