/** Whether this machine is being watched, as a list of named checks. */
import { statSync } from "node:fs";
import { readMeta, readNumber, type Store } from "../../../db/mod.ts";
import { counted, DAY_MS, formatTime, HOUR_MS, messageOf } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { type Config, readWorkspace } from "../../base/settings/mod.ts";
import { HEALTH_STATES, type Health, type HealthCheck } from "../../contracts/mod.ts";
import { reportPath } from "../../findings/mod.ts";
import { outboxDepth, readBackoff } from "../../fleet/runner/mod.ts";
import { projectionBacklog } from "../../projection/mod.ts";
import { describeWithheldCalls, readGuardHealth } from "../../scan/mod.ts";
import { describeWarning, readDetailedWarnings } from "../../warnings/mod.ts";

/** A report that is older than this means that scans have stopped. */
export const MAX_REPORT_AGE_HOURS = 24;
export const MAX_MESSAGE_LENGTH = 500;

const NO_WITHDRAWALS = "The OSV mirror has no [EMPTY]/ folder, so some withdrawn advisories stay in force.";

type CheckOutcome = [state: HealthCheck["state"], message: string];

/**
 * The age of `findings.json`, the warnings and any installed guard decide the overall state. The other checks are
 * informational, and need a store.
 */
export function checkHealth(
  store: Store | undefined,
  config: Config,
  { now = Date.now(), auditEntries }: { now?: number; auditEntries?: number } = {},
): Health {
  const checks = [toHealthCheck("findings_file", checkFindingsFile(config, now), false)];
  const warnings = readDetailedWarnings(store, config, { auditEntries });
  for (const warning of warnings)
    checks.push(toHealthCheck(warning.code, ["warning", describeWarning(warning)], false));
  if (store) {
    checks.push(
      toHealthCheck("projection", checkProjection(store, config), true),
      toHealthCheck("outbox", checkOutbox(store), true),
      toHealthCheck("unread_records", checkUnreadRecords(store), true),
    );
    const guard = checkGuard(store, config);
    if (guard) checks.push(toHealthCheck("guard", guard, false));
    const mirror = readMeta(store, "osv_lacks_withdrawals");
    if (mirror === "1") checks.push(toHealthCheck("osv_withdrawals", ["warning", NO_WITHDRAWALS], true));
    const exportedAt = readNumber(store, "exported_at");
    if (exportedAt > 0) checks.push(toHealthCheck("otlp", checkExports(store, now - exportedAt), true));
  }
  const worst = HEALTH_STATES.findLast((candidate) =>
    checks.some(({ state, informational }) => !informational && state === candidate),
  );
  return { state: worst ?? "ok", checked_at: formatTime(now), checks, warnings };
}

function toHealthCheck(name: string, [state, message]: CheckOutcome, informational: boolean): HealthCheck {
  return { name, state, informational, message: cleanText(message, MAX_MESSAGE_LENGTH) };
}

function checkFindingsFile({ dataDir }: Config, now: number): CheckOutcome {
  try {
    const file = statSync(reportPath(dataDir), { throwIfNoEntry: false });
    if (!file?.isFile()) return ["critical", "findings.json is missing: no scan has finished, or it was removed."];
    const age = now - file.mtimeMs;
    const written = `findings.json was written ${formatAge(age)} ago`;
    if (age <= MAX_REPORT_AGE_HOURS * HOUR_MS) return ["ok", `${written}.`];
    return ["warning", `${written}. No scan has checked anything in the last ${MAX_REPORT_AGE_HOURS} hours.`];
  } catch (error) {
    return ["critical", `findings.json cannot be read: ${messageOf(error)}`];
  }
}

function formatAge(ms: number): string {
  if (ms < 2 * 60_000) return "moments";
  if (ms < 2 * HOUR_MS) return `${Math.floor(ms / 60_000)} minutes`;
  return ms < 72 * HOUR_MS ? `${Math.floor(ms / HOUR_MS)} hours` : `${Math.floor(ms / DAY_MS)} days`;
}

/** Undefined if the guard is installed nowhere. */
function checkGuard(store: Store, config: Config): CheckOutcome | undefined {
  try {
    const guards = readGuardHealth(store, config);
    if (guards.length === 0) return undefined;
    const problems = guards.flatMap(({ runtime, reason }) =>
      reason ? `The guard in ${runtime} is not judging: ${reason}.` : [],
    );
    if (problems.length > 0) return ["warning", `${problems.join(" ")} Run secops guard status.`];
    return ["ok", `The guard has no outage in ${guards.map(({ runtime }) => runtime).join(", ")}.`];
  } catch (error) {
    return ["warning", `The guard cannot be checked. ${messageOf(error)}.`];
  }
}

function checkProjection(store: Store, config: Config): CheckOutcome {
  const backlog = projectionBacklog(store, readWorkspace(config));
  if (backlog === 0) return ["ok", "The ontology is up to date."];
  return [
    "warning",
    `The ontology is behind by ${counted(backlog, "changed record")}. A scan or a backfill will update it.`,
  ];
}

function checkOutbox(store: Store): CheckOutcome {
  const { depth, set_aside } = outboxDepth(store);
  if (depth + set_aside === 0) return ["ok", "Nothing is waiting to be sent to the edge."];
  const backoff = readBackoff(store);
  const lastError = backoff ? ` The last attempt failed: ${backoff.reason}` : "";
  const state = backoff || set_aside > 0 ? "warning" : "ok";
  return [state, `Requests waiting to be sent to the edge: ${depth}. Refused and set aside: ${set_aside}.${lastError}`];
}

function checkExports(store: Store, age: number): CheckOutcome {
  const withheld = readNumber(store, "withheld_calls");
  const last = `The last event that was exported over OTLP came ${formatAge(age)} ago.`;
  return withheld === 0 ? ["ok", last] : ["warning", `${last} ${describeWithheldCalls(withheld)}.`];
}

function checkUnreadRecords(store: Store): CheckOutcome {
  const unread = readNumber(store, "unread_records");
  if (unread === 0) return ["ok", "No scan has had to skip a record."];
  return ["warning", `Scans skipped ${counted(unread, "unreadable record")}, which no rule has checked.`];
}
