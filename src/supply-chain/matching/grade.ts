/** How much each vulnerability matters to one holder. docs/supply-chain.md has the table. */
import { satisfies, valid, validRange } from "@renovatebot/pep440";
import { atLeast, DAY_MS, SEVERITIES, type Severity } from "../../base/mod.ts";
import type { Holder, Unpinned } from "./holders.ts";
import type { Hit, Threat } from "./threats.ts";

/** A malicious release is seldom on offer for long before it is reported, and is removed soon after. */
const ON_OFFER = { before: 30 * DAY_MS, after: 7 * DAY_MS };
/** Stands among the names of the one finding that gathers what was fixed before an install. */
const FIXED_EARLIER = "fixed-earlier";
/** The clauses of a range that say nothing of where it starts. */
const NO_FLOOR = /(?:<=?|!=)\s*[^\s,|]+/g;

export interface Verdict extends Threat {
  severity: Severity;
  kind: "malicious" | "vulnerable" | "fixed-earlier";
}

export function isCertain({ hits }: Threat): boolean {
  return hits.some((hit) => hit.certain);
}

function mostSevere(severities: (Severity | null)[]): Severity | undefined {
  return SEVERITIES.find((severity) => severities.includes(severity));
}

function severityOf(hits: Hit[]): Severity {
  if (hits.some((hit) => hit.malicious)) return "CRITICAL";
  const stated = mostSevere(hits.map((hit) => hit.severity)) ?? "MEDIUM";
  if (!hits.some((hit) => hit.kev)) return stated;
  return atLeast(stated, "HIGH") ? "CRITICAL" : "HIGH";
}

function admits(wanted: string, version: string, ecosystem: string): boolean {
  // Poetry writes its ranges as npm does.
  if (ecosystem !== "pypi" || !validRange(wanted)) return Bun.semver.satisfies(version, wanted);
  return valid(version) !== null && satisfies(version, wanted);
}

/** A package manager takes the newest release that it may, so a fix that was out and within reach was taken. */
function gotFix({ published, fixed, openEnded }: Hit, { time, wanted }: Unpinned, ecosystem: string): boolean {
  if (openEnded || fixed.length === 0 || published === null || published > time) return false;
  if (wanted === null || !/\d/.test(wanted) || fixed.some((fix) => admits(wanted, fix, ecosystem))) return true;
  const floor = /\d+(?:\.\d+){0,2}/.exec(wanted.replace(NO_FLOOR, ""))?.[0];
  if (floor === undefined) return false;
  const lowest = `${floor}.0.0`.split(".").slice(0, 3).join(".");
  return fixed.every((fix) => Bun.semver.satisfies(lowest, `>=${fix}`));
}

function wasOnOffer({ published, openEnded }: Hit, time: number): boolean {
  if (openEnded || published === null) return true;
  return time >= published - ON_OFFER.before && time <= published + ON_OFFER.after;
}

function possibly({ hits }: Threat, { evidence }: Holder): Severity {
  const full = severityOf(hits);
  if (hits.some((hit) => hit.everyVersion)) return full;
  if (!hits.some((hit) => hit.malicious))
    return atLeast(full, "HIGH") ? "MEDIUM" : atLeast(full, "MEDIUM") ? "LOW" : "INFO";
  return hits.some((hit) => evidence.some(({ time }) => wasOnOffer(hit, time))) ? "HIGH" : "LOW";
}

/** One verdict for each finding that the holder is to have. */
export function verdictsOn(holder: Holder, threats: Threat[]): Verdict[] {
  const verdicts: Verdict[] = [];
  const fixedEarlier: Hit[] = [];
  for (const threat of threats) {
    const { hits } = threat;
    const kind = hits.some((hit) => hit.malicious) ? "malicious" : "vulnerable";
    if (isCertain(threat)) verdicts.push({ ...threat, kind, severity: severityOf(hits) });
    else if (holder.version !== "") verdicts.push({ ...threat, kind, severity: possibly(threat, holder) });
    // A bare requirement, or a tool run with `npx`, is worth a guess only when it comes to malware.
    else if (kind === "vulnerable" && holder.installs.length === 0) continue;
    else if (
      kind === "vulnerable" &&
      holder.installs.every((install) => hits.some((hit) => gotFix(hit, install, holder.ecosystem)))
    ) {
      fixedEarlier.push(...hits);
    } else verdicts.push({ ...threat, kind, severity: possibly(threat, holder) });
  }
  if (fixedEarlier.length === 0) return verdicts;
  return [...verdicts, { names: [FIXED_EARLIER], hits: fixedEarlier, kind: "fixed-earlier", severity: "INFO" }];
}
