/** Granting, listing and revoking the allowances that let a blocked act through. */
import { appendAudit } from "../audit/mod.ts";
import { formatTime, SecopsError } from "../base/mod.ts";
import { redact } from "../base/redact/mod.ts";
import type { Environment } from "../base/settings/mod.ts";
import {
  type Allowance,
  type AllowanceRequest,
  isInForce,
  listAllowances,
  listRequests,
  ONCE_MS,
  removeAllowance,
  saveAllowance,
  sealOf,
} from "../guard/allowances/mod.ts";
import type { App } from "./app.ts";

/** What agents set for the commands that they run. */
const AGENT_VARIABLES = [
  "CLAUDECODE",
  "CODEX_SANDBOX",
  "CODEX_THREAD_ID",
  "COPILOT_CLI",
  "CURSOR_AGENT",
  "GEMINI_CLI",
  "OPENCLAW_SHELL",
  "OPENCODE",
  "PI_CODING_AGENT",
  "QWEN_CODE",
];

/** An allowance as it is printed. */
export type AllowanceSummary = Omit<Allowance, "act" | "id" | "time" | "cautions">;

/** The files are the hook's, but an agent may have written to them. */
function redactRequest<T extends AllowanceRequest>(request: T): T {
  const { runtime, tool, folder, summary, reasons, cautions } = request;
  const texts = { runtime: redact(runtime), tool: redact(tool), folder: redact(folder), summary: redact(summary) };
  const redactAll = (lines: string[]): string[] => lines.map((line) => redact(line));
  return { ...request, ...texts, reasons: redactAll(reasons), cautions: redactAll(cautions) };
}

function summarise(allowance: Allowance): AllowanceSummary {
  const { code, once, until, runtime, tool, folder, summary, reasons } = redactRequest(allowance);
  return { code, once, until, runtime, tool, folder, summary, reasons };
}

function audit({ store }: App, allowance: Allowance, { actor, action }: { actor: string; action: string }): void {
  const { code, summary, ...rest } = summarise(allowance);
  const detail = { ...rest, text: summary, seal: sealOf(allowance) };
  store.write(() => appendAudit(store, { actor: redact(actor), action, subject: code, detail }));
}

/** Throws unless a person seems to be running this command. */
export function requirePerson(env: Environment, hasTerminal: boolean): void {
  const variable = AGENT_VARIABLES.find((name) => env[name]);
  if (!variable && hasTerminal) return;
  const why = variable
    ? `${variable} is set, so an agent is running this command`
    : "there is no terminal to confirm on";
  throw new SecopsError(`Cannot allow the call: ${why}. Only the user can allow it, from a terminal of their own`);
}

export function findBlockedAct(dataDir: string, typed: string): AllowanceRequest {
  const request = listRequests(dataDir).find(({ code }) => code === typed.trim().toLowerCase());
  if (request) return redactRequest(request);
  throw new SecopsError(
    `Cannot find a blocked call with the code "${typed}" in ${dataDir}. A code lasts a day: check it and --data-dir, or have the agent try again`,
  );
}

/** Without `durationMs`, it is for one call. It is audited first, so that a scan never finds it unaudited. */
export function grantAllowance(
  app: App,
  request: AllowanceRequest,
  { actor, durationMs }: { actor: string; durationMs?: number },
): AllowanceSummary {
  const until = formatTime(Date.now() + (durationMs ?? ONCE_MS));
  const allowance = { ...request, id: crypto.randomUUID(), once: durationMs === undefined, until };
  audit(app, allowance, { actor, action: "guard.allow" });
  saveAllowance(app.config.dataDir, allowance);
  return summarise(allowance);
}

function findInForce(dataDir: string): Allowance[] {
  const allowances = listAllowances(dataDir).filter((allowance) => isInForce(dataDir, allowance));
  return allowances.sort((a, b) => Date.parse(a.until) - Date.parse(b.until));
}

/** Those in force, the first to lapse first. */
export function readAllowances(dataDir: string): AllowanceSummary[] {
  return findInForce(dataDir).map(summarise);
}

/** Without `code`, it revokes all. Each is removed first, so that a store that cannot be written keeps none in force. */
export function revokeAllowances(app: App, { actor, code }: { actor: string; code?: string }): AllowanceSummary[] {
  const { dataDir } = app.config;
  const chosen = findInForce(dataDir).filter((each) => code === undefined || each.code === code.trim().toLowerCase());
  if (code !== undefined && chosen.length === 0)
    throw new SecopsError(`Cannot revoke "${code}": no such allowance is in force`);
  for (const allowance of chosen) removeAllowance(dataDir, allowance);
  for (const allowance of chosen) audit(app, allowance, { actor, action: "guard.revoke" });
  return chosen.map(summarise);
}
