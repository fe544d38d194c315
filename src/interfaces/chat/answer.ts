import type { Store } from "../../../db/mod.ts";
import { readScanFreshness, runCheck, type ScanFreshness } from "../../app/check.ts";
import { SEVERITIES, SecopsError } from "../../base/mod.ts";
import type { Check, Finding } from "../../contracts/mod.ts";
import { readFinding, resolveFindingId } from "../../findings/mod.ts";
import { type Command, formatCommand, parseCommand } from "./command.ts";
import { fitInReply, sanitise } from "./reply-text.ts";

const MAX_LISTED_FINDINGS = 10;
const MAX_LISTED_EVIDENCE = 5;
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
  /** The command that the message was understood as. */
  command: string;
  reply: string;
}

/** Answers a chat message without changing anything. `store` is undefined when no store exists yet. */
export function answerMessage(store: Store | undefined, message: string, now = Date.now()): ChatAnswer {
  const command = parseCommand(message);
  return { command: formatCommand(command), reply: replyTo(store, command, now) };
}

function replyTo(store: Store | undefined, command: Command, now: number): string {
  if (command.name === "help") return HELP;
  return command.name === "check" ? checkReply(store, command.check, now) : showReply(store, command.id, now);
}

function checkReply(store: Store | undefined, check: Check, now: number): string {
  const result = runCheck(store, check, { limit: MAX_LISTED_FINDINGS, now });
  const { total, severity_breakdown: breakdown } = result;
  const scan = scanLine(result);
  if (total === 0 && result.stale)
    return `${scan}\nCannot say whether there is ${NOUNS[check]} now. None was found earlier.`;
  if (total === 0) return `No open ${NOUNS[check]} findings.\n${scan}`;

  const counts = SEVERITIES.filter((level) => breakdown[level]).map(
    (level) => `${breakdown[level]} ${level.toLowerCase()}`,
  );
  const heading = `${total} open ${NOUNS[check]} finding${total === 1 ? "" : "s"} (${counts.join(", ")}).`;
  const rows = result.findings.map(({ id, severity, title }) => `${severity} ${id} ${sanitise(title, 140)}`);
  return fitInReply(rows, (shown) => [
    heading,
    scan,
    "",
    ...shown,
    ...moreLine(total - shown.length),
    "",
    "For details, send: show ID",
  ]);
}

function showReply(store: Store | undefined, typed: string, now: number): string {
  const { warning } = readScanFreshness(store, now);
  const warnings = warning ? [`Warning: ${warning}`] : [];
  if (!store) return [`Cannot find finding "${typed}".`, ...warnings].join("\n");
  try {
    return findingReply(
      readFinding(store, resolveFindingId(store, typed), { evidenceLimit: MAX_LISTED_EVIDENCE }),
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
    ({ tool, outcome, summary }) => `• ${sanitise(tool, 40)} (${outcome}): ${sanitise(summary, 200)}`,
  );
  return fitInReply(rows, (shown) => [
    `${finding.severity} ${finding.id}`,
    sanitise(finding.title, 300),
    `Status: ${finding.status}, ${finding.disposition}`.replaceAll("_", " "),
    `Last seen: ${formatMinute(finding.last_seen)} (${sanitise(finding.runtime, 40)})`,
    ...warnings,
    "",
    ...shown,
    ...moreLine(finding.evidence_total - shown.length),
    ...(advice ? ["", `What to do: ${sanitise(advice, 400)}`] : []),
  ]);
}

function scanLine({ last_run, warning }: ScanFreshness): string {
  return [warning && `Warning: ${warning}`, last_run && `Last scan: ${formatMinute(last_run)}.`]
    .filter(Boolean)
    .join(" ");
}

function formatMinute(time: string): string {
  return `${time.slice(0, 16).replace("T", " ")} UTC`;
}

function moreLine(count: number): string[] {
  return count > 0 ? [`…and ${count} more.`] : [];
}
