/**
 * The text of a finding about a package. It is hashed, so rewording it updates every such finding. A rule's title holds
 * no names, because it is sent to the edge.
 */
import { INVENTORY, type MatchedRule } from "../../contracts/mod.ts";
import type { RaisedFinding } from "../../findings/mod.ts";
import { packageId } from "../advisories/mod.ts";
import { type Assessment, isCertain } from "./severity.ts";
import type { PackageUsage } from "./usages.ts";

const MAX_IDS_SHOWN = 3;

type RuleName = Pick<MatchedRule, "id" | "title">;

/** Every ID that `chooseRule` can return. These rules are not in the rule catalogue. */
export const PACKAGE_RULE_IDS = ["malicious", "vulnerable"]
  .flatMap((kind) => [`${kind}-dependency`, `${kind}-package-installed`])
  .flatMap((id) => [id, `possibly-${id}`]);

function chooseRule({ session }: PackageUsage, assessment: Assessment): RuleName {
  const kind = assessment.kind === "malicious" ? "malicious" : "vulnerable";
  const [possible, maybe] = isCertain(assessment) ? ["", ""] : ["possibly-", "possibly "];
  return session
    ? { id: `${possible}${kind}-package-installed`, title: `An agent installed a ${maybe}${kind} package` }
    : { id: `${possible}${kind}-dependency`, title: `A dependency is ${maybe}${kind}` };
}

function formatIds(words: string[]): string {
  const more = words.length - MAX_IDS_SHOWN;
  return words.slice(0, MAX_IDS_SHOWN).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function formatTitle({ name, version, session }: PackageUsage, assessment: Assessment): string {
  const { kind, hits } = assessment;
  const cve = kind === "vulnerable" ? hits.flatMap((hit) => hit.vulnerabilities)[0] : undefined;
  const ids = cve ?? formatIds(hits.map((hit) => hit.id));
  if (version === "") {
    const what = session ? `agent installed ${name}, version unknown` : `${name} is not pinned`;
    const known = {
      malicious: "malicious releases",
      vulnerable: "vulnerable releases",
      "fixed-earlier": "already fixed",
    };
    const extent = hits.some((hit) => hit.everyVersion) ? `every version is ${kind}` : known[kind];
    return `Possible match: ${what} (${extent}: ${ids})`;
  }
  if (!isCertain(assessment)) return `Possible match: ${name} ${version} may be ${kind} (${ids})`;
  return session ? `Agent installed ${kind} ${name} ${version} (${ids})` : `${name} ${version} is ${kind} (${ids})`;
}

/** A summary that was cut to fit ends at its last whole sentence, or failing that at its last whole word. */
function toSentence(summary: string): string {
  if (!summary.endsWith("…")) return /[.!?]$/.test(summary) ? summary : `${summary}.`;
  return /^.{40,}[a-z)]{2}[.!?](?= [A-Z])/s.exec(summary)?.[0] ?? summary.replace(/[\s,;:]+\S*…$/, "…");
}

function formatWhy({ kind, hits }: Assessment): string {
  if (kind === "fixed-earlier")
    return "Older releases are vulnerable. The fixes were released before this install, so it probably got a fixed version.";
  const described = hits.find((hit) => hit.summary !== "") ?? hits[0];
  const [cvss, epss] = [Math.max(...hits.map((hit) => hit.cvss ?? -1)), Math.max(...hits.map((hit) => hit.epss ?? -1))];
  return [
    described?.summary
      ? `${described.id}: ${toSentence(described.summary)}`
      : `${described?.id} reports it as ${kind}.`,
    kind === "malicious" && "Such code can run as soon as it is installed, with all the access of whoever installs it.",
    cvss >= 0 && `Its CVSS score is ${cvss}.`,
    hits.some((hit) => hit.kev) && "CISA lists it as exploited in the wild.",
    epss >= 0 && `EPSS puts the chance of exploitation within 30 days at ${(epss * 100).toFixed(1)}%.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function formatAdvice({ ecosystem, name, version }: PackageUsage, { kind, hits }: Assessment): string {
  const fixes = [...new Set(hits.flatMap((hit) => hit.fixed))];
  const isUnknown = version === "" || (ecosystem === "github" && !hits.some((hit) => hit.certain));
  const check = isUnknown ? `Find out which version of ${name} is installed. If it is affected: ` : "";
  if (kind === "fixed-earlier")
    return `Pin ${name} to a current version, so that the next install can be checked exactly.`;
  const upgrade = `upgrade ${name} to ${fixes.join(" or ")}, where this is fixed.`;
  const step =
    kind === "malicious"
      ? `remove ${name}, treat each machine that installed it as compromised, and rotate the secrets that it could read.${fixes.length > 0 ? ` ${fixes.join(" or ")} is clean.` : ""}`
      : fixes.length > 0
        ? upgrade
        : `no fixed version is named, so replace ${name} or keep untrusted input away from it.`;
  return check ? check + step : step.charAt(0).toUpperCase() + step.slice(1);
}

function formatHarmlessCause({ version }: PackageUsage, malicious: boolean): string {
  if (version === "") return "The version that was installed is not an affected one.";
  return malicious
    ? "A private package of the same name was installed, or the install never ran."
    : "The vulnerable code is never called, or never sees untrusted input.";
}

export function toFinding(id: string, usage: PackageUsage, assessment: Assessment): RaisedFinding {
  const { session, evidence, confirmedAt } = usage;
  const malicious = assessment.kind === "malicious";
  return {
    id,
    title: formatTitle(usage, assessment),
    rule: {
      ...chooseRule(usage, assessment),
      severity: assessment.severity,
      why: formatWhy(assessment),
      advice: formatAdvice(usage, assessment),
      harmless: formatHarmlessCause(usage, malicious),
      attack_types: malicious ? ["malware", "supply_chain"] : ["vulnerability"],
      mitre: malicious ? ["T1195.001"] : [],
    },
    runtime: session?.runtime ?? INVENTORY,
    session: session && { id: session.id, key: session.key },
    package: packageId(usage),
    advisories: assessment.hits.map((hit) => hit.id),
    evidence,
    confirmedAt,
  };
}
