/** What a disclosure says. */

import { visible } from "../../../../base/mod.ts";
import type { Finding } from "../../../../contracts/mod.ts";
import { readFinding, resolveFindingId } from "../../../../findings/mod.ts";
import { entityId } from "../../../../ontology/mod.ts";
import { caseReport, resolveCaseId } from "../../../cases/mod.ts";
import type { Surroundings } from "../../executor.ts";
import { found, refuse } from "../../refusal.ts";
import { outward } from "../outward.ts";

const EVIDENCE_SHOWN = 20;
const MOST_KIB = 256;

export interface Report {
  subject: string;
  entity: string;
  /** Markdown. */
  text: string;
}

export function reportOn(typed: string, { store, config }: Surroundings): Report {
  const bare = typed.trim().replace(/^(?:finding|case):svc:/i, "");
  const isCase = /^CASE/i.test(bare);
  const subject = found(() => (isCase ? resolveCaseId : resolveFindingId)(store, bare));
  const whole = isCase
    ? caseReport(store, subject)
    : findingReport(readFinding(store, subject, { evidenceLimit: EVIDENCE_SHOWN }));
  const text = outward(whole, config);
  if (Buffer.byteLength(text) > MOST_KIB * 1024) {
    throw refuse(`Cannot disclose ${subject}: its report is larger than ${MOST_KIB} KiB`);
  }
  return { subject, entity: entityId(isCase ? "research_case" : "finding", "svc", subject), text };
}

/** An indented block, which nothing in it can end. */
function literal(lines: string[]): string {
  return lines.map((line) => `    ${visible(line)}`).join("\n");
}

/** Leaves out the prompt, the session, the transcript's place and the analysts' notes. */
function findingReport(finding: Finding): string {
  const { id, title, severity, status, disposition, first_seen, last_seen, evidence, evidence_total } = finding;
  const facts = [
    title,
    `Severity: ${severity}`,
    `Status: ${status}, ${disposition}`,
    `Runtime: ${finding.runtime}`,
    `Seen: ${first_seen} to ${last_seen}`,
    ...(finding.package ? [`Package: ${finding.package}`, `Advisories: ${finding.advisories?.join(", ")}`] : []),
  ];
  const sections = [
    `# Finding ${id}`,
    literal(facts),
    "## Rules",
    ...finding.rule_details.map((rule) => literal([`${rule.id}: ${rule.title}`, rule.why, rule.advice])),
    `## Evidence (${evidence.length} of ${evidence_total})`,
    literal(evidence.map(({ time, tool, outcome, summary }) => `${time} ${tool} (${outcome}): ${summary}`)),
  ];
  return `${sections.join("\n\n")}\n`;
}
