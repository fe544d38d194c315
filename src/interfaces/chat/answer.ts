import type { Store } from "../../../db/mod.ts";
import { type Freshness, freshnessOf, runCheck } from "../../app/check.ts";
import { SEVERITIES, SecopsError } from "../../base/mod.ts";
import type { Check, Finding } from "../../contracts/mod.ts";
import { readFinding, resolveFindingId } from "../../findings/mod.ts";
import { type Command, commandText, parseCommand } from "./command.ts";
import { fitted, inert } from "./reply.ts";

const LISTED = 10;
const EVIDENCE_SHOWN = 5;
const NOUNS: Record<Check, string> = { malware: "malware", exfil: "exfiltration", both: "malware or exfiltration" };
const HELP = [
  "Send one of these:",
  "check malware: malicious packages, and fetched or hidden code that was run",
  "check exfil: secrets or data sent off the machine",
  "check both",
  "show ID: one finding. The start of its ID is enough",
  "help",
].join("\n");

export interface ChatAnswer {
  /** What the message was taken to mean. */
  command: string;
  reply: string;
}

/** Answers a chat message, and changes nothing. `store` is undefined where there is none. */
export function answerMessage(store: Store | undefined, message: string, now = Date.now()): ChatAnswer {
  const command = parseCommand(message);
  return { command: commandText(command), reply: replyTo(store, command, now) };
}

function replyTo(store: Store | undefined, command: Command, now: number): string {
  if (command.name === "help") return HELP;
  return command.name === "check" ? checkReply(store, command.check, now) : showReply(store, command.id, now);
}

function checkReply(store: Store | undefined, check: Check, now: number): string {
  const result = runCheck(store, check, { limit: LISTED, now });
  const { total, severity_breakdown: breakdown } = result;
  const scan = scanLine(result);
  if (total === 0 && result.stale)
    return `${scan}\nCannot say whether there is ${NOUNS[check]} now; none is on record.`;
  if (total === 0) return `No open ${NOUNS[check]} findings.\n${scan}`;

  const counts = SEVERITIES.filter((level) => breakdown[level]).map(
    (level) => `${breakdown[level]} ${level.toLowerCase()}`,
  );
  const heading = `${total} open ${NOUNS[check]} finding${total === 1 ? "" : "s"} (${counts.join(", ")}).`;
  const rows = result.findings.map(({ id, severity, title }) => `${severity} ${id} ${inert(title, 140)}`);
  return fitted(rows, (shown) => [
    heading,
    scan,
    "",
    ...shown,
    ...more(total - shown.length),
    "",
    "For details, send: show ID",
  ]);
}

function showReply(store: Store | undefined, typed: string, now: number): string {
  const { warning } = freshnessOf(store, now);
  const warnings = warning ? [`Warning: ${warning}`] : [];
  if (!store) return [`Cannot find finding "${typed}".`, ...warnings].join("\n");
  try {
    return findingReply(
      readFinding(store, resolveFindingId(store, typed), { evidenceLimit: EVIDENCE_SHOWN }),
      warnings,
    );
  } catch (error) {
    if (!(error instanceof SecopsError)) throw error;
    return [error.message, ...warnings].join("\n");
  }
}

function findingReply(finding: Finding, warnings: string[]): string {
  const advice = finding.rule_details[0]?.advice;
  const rows = finding.evidence.map(
    ({ tool, outcome, summary }) => `• ${inert(tool, 40)} (${outcome}): ${inert(summary, 200)}`,
  );
  return fitted(rows, (shown) => [
    `${finding.severity} ${finding.id}`,
    inert(finding.title, 300),
    `Status: ${finding.status}, ${finding.disposition}`.replaceAll("_", " "),
    `Last seen: ${minuteText(finding.last_seen)} (${inert(finding.runtime, 40)})`,
    ...warnings,
    "",
    ...shown,
    ...more(finding.evidence_total - shown.length),
    ...(advice ? ["", `What to do: ${inert(advice, 400)}`] : []),
  ]);
}

function scanLine({ last_run, warning }: Freshness): string {
  return [warning && `Warning: ${warning}`, last_run && `Last scan: ${minuteText(last_run)}.`]
    .filter(Boolean)
    .join(" ");
}

function minuteText(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}

function more(count: number): string[] {
  return count > 0 ? [`…and ${count} more.`] : [];
}
