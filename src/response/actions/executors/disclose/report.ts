/** The text of a disclosure. */

import { visible } from "../../../../base/mod.ts";
import type { Finding } from "../../../../contracts/mod.ts";
import { readFinding, resolveFindingId } from "../../../../findings/mod.ts";
import { entityId } from "../../../../ontology/mod.ts";
import { caseReport, resolveCaseId } from "../../../cases/mod.ts";
import { invalidRequest } from "../../errors.ts";
import type { ExecutorContext } from "../../executor.ts";
import { redactForSharing } from "../redact-for-sharing.ts";

const EVIDENCE_SHOWN = 20;
const MAX_KIB = 256;

export interface Report {
  subject: string;
  entity: string;
  /** Markdown. */
  text: string;
}

export function buildReport(typed: string, { store, config }: ExecutorContext): Report {
  const isCase = /^CASE/i.test(typed.trim());
  const subject = isCase ? resolveCaseId(store, typed) : resolveFindingId(store, typed);
  const whole = isCase
    ? caseReport(store, subject)
    : findingReport(readFinding(store, subject, { evidenceLimit: EVIDENCE_SHOWN }));
  const text = redactForSharing(whole, config);
  if (Buffer.byteLength(text) > MAX_KIB * 1024) {
    throw invalidRequest(`Cannot disclose ${subject}: its report is larger than ${MAX_KIB} KiB`);
  }
  return { subject, entity: entityId(isCase ? "research_case" : "finding", "svc", subject), text };
}

/** An indented code block. Unlike a fenced one, no text inside it can end it. */
function codeBlock(lines: string[]): string {
  return lines.map((line) => `    ${visible(line)}`).join("\n");
}

/** Leaves out the prompt, the session, the transcript's location and the analysts' notes. */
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
    codeBlock(facts),
    "## Rules",
    ...finding.rule_details.map((rule) => codeBlock([`${rule.id}: ${rule.title}`, rule.why, rule.advice])),
    `## Evidence (${evidence.length} of ${evidence_total})`,
    codeBlock(evidence.map(({ time, tool, outcome, summary }) => `${time} ${tool} (${outcome}): ${summary}`)),
  ];
  return `${sections.join("\n\n")}\n`;
}
