/**
 * How runners claim, renew and report commands. Each step is one conditional write, then a read to see if it applied.
 */

import { ProblemError, SecopsError, type SqlValue, type Statement } from "../../base/mod.ts";
import {
  type Claim,
  ClaimRequestSchema,
  CONTROL_LIMITS,
  type Command,
  NO_SUCH_FINDING,
  RenewalSchema,
  type Report,
  ReportSchema,
} from "../../contracts/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import {
  type CommandRow,
  commandNotFound,
  EXPIRED_DETAIL,
  EXPIRED_STATE,
  IS_EXPIRED,
  selectCommands,
  toCommand,
} from "./command-queries.ts";
import type { ControlContext, TokenScope } from "./context.ts";
import { planOrphanTriage } from "./orphan-triage.ts";
import { parseBody, parseRunnerBody, toStoredText, wrongMachineError } from "./request-bodies.ts";
import { isMachineWarning } from "./runner-warnings.ts";
import { readRunnerWarnings } from "./status.ts";

const MAX_LEASE_SECONDS = 86_400;
const APPLIED_HERE = "Applied on the server, because the machine no longer has this finding";

const EXPIRE_LEASES = `
  UPDATE control_commands SET state = ${EXPIRED_STATE}, detail = ${EXPIRED_DETAIL}, updated_at = lease_expires_at,
    lease = NULL, lease_expires_at = NULL, claim_key = NULL
  WHERE workspace = ?1 AND ${IS_EXPIRED}`;

/**
 * SQL for the oldest command waiting for a runner. A triage also waits for earlier ones about the same finding. One that
 * names no runner is about a core's own finding, so it is not for a labelled token (`?7`).
 */
function oldestWaitingSql(runner: string): string {
  return `
    SELECT min(c.n) AS n FROM control_commands c INDEXED BY control_commands_by_state
    WHERE c.workspace = ?1 AND c.state IN ('queued', 'recovered') AND c.runner IS ${runner}
      AND NOT (?7 AND c.runner IS NULL AND c.finding IS NOT NULL) AND NOT EXISTS (
      SELECT 1 FROM control_commands b INDEXED BY control_commands_by_finding
      WHERE b.workspace = ?1 AND b.finding = c.finding AND b.n < c.n AND b.state IN ('queued', 'recovered', 'running'))`;
}

// A command keeps its claim key after it has ended, so that a delayed copy of the request cannot claim another command.
const CLAIM = `
  UPDATE control_commands SET state = 'running', updated_at = ?2, claimed_by = ?3, claim_key = ?4, lease = ?5,
    lease_expires_at = ?6, attempts = attempts + 1, detail = NULL
  WHERE n = (SELECT min(n) FROM (${oldestWaitingSql("?3")} UNION ALL ${oldestWaitingSql("NULL")}))
    AND NOT EXISTS (SELECT 1 FROM control_commands WHERE workspace = ?1 AND claim_key = ?4 AND claimed_by = ?3)`;

// A running command counts, because its lease may have run out or the response to its claim been lost.
const OPEN = "SELECT 1 FROM control_commands WHERE workspace = ?1 AND state IN ('queued', 'recovered', 'running')";
const ANY_OPEN = `${OPEN} AND runner = ?2 UNION ALL ${OPEN} AND runner IS NULL LIMIT 1`;

const HOLDS_LEASE = `
  workspace = ?1 AND id = ?3 AND lease = ?4 AND state = 'running' AND lease_expires_at > ?2
  AND (?5 IS NULL OR claimed_by = ?5)`;
const RENEW = `UPDATE control_commands SET updated_at = ?2, lease_expires_at = max(lease_expires_at, ?6) WHERE ${HOLDS_LEASE}`;
const REPORT = `UPDATE control_commands SET updated_at = ?2, state = ?6, detail = ?7, lease_expires_at = NULL WHERE ${HOLDS_LEASE}`;

interface LeaseTarget {
  id: string;
  scope: TokenScope | undefined;
}

/** Parses the setting `SECOPS_LEASE_SECONDS`. */
export function parseLeaseSeconds(text: string | undefined): number {
  if (!text) return CONTROL_LIMITS.leaseSeconds;
  const seconds = Number(text);
  if (Number.isInteger(seconds) && seconds >= 1 && seconds <= MAX_LEASE_SECONDS) return seconds;
  throw new SecopsError(
    `Cannot use "${text}" for SECOPS_LEASE_SECONDS: it takes a whole number from 1 to ${MAX_LEASE_SECONDS}`,
  );
}

/** If this is false, a claim by the runner would find nothing. */
export async function hasOpenCommand({ sql, workspace }: OntologyContext, runner: string): Promise<boolean> {
  return (await sql.query(ANY_OPEN, [workspace, runner])).length > 0;
}

export async function claimCommand(context: ControlContext, body: unknown, scope?: TokenScope): Promise<Claim> {
  const { sql, workspace, leaseSeconds } = context;
  const lease = crypto.randomUUID();
  const { runner, claim_key: key = lease } = parseRunnerBody(ClaimRequestSchema, body, scope);
  const time = context.now();
  await sql.batch([
    { sql: EXPIRE_LEASES, params: [workspace, time] },
    { sql: CLAIM, params: [workspace, time, runner, key, lease, time + leaseSeconds * 1000, scope ? 1 : 0] },
  ]);
  const [row] = await selectCommands(context, "workspace = ?1 AND claim_key = ?3 AND claimed_by = ?4", [key, runner]);
  if (row?.state === "running") return { command: toCommand(row), lease: row.lease };
  return { command: null, lease: null, ...(row && { spent: true }) };
}

/**
 * Runs an update that requires the lease. Returns the command if the caller still holds the lease, and throws if not.
 */
async function updateUnderLease(
  context: ControlContext,
  { id, scope, lease }: LeaseTarget & { lease: string },
  { sql, values, first = [] }: { sql: string; values: SqlValue[]; first?: Statement[] },
): Promise<Command> {
  await context.sql.batch([
    ...first,
    { sql, params: [context.workspace, context.now(), id, lease, scope?.machine ?? null, ...values] },
  ]);
  const [row] = await selectCommands(context, "workspace = ?1 AND id = ?3", [id]);
  if (!row) throw commandNotFound();
  // If the command has since been given to another runner, the right error is `lease_lost`, not `wrong_token`.
  const holder = row.lease === lease ? row.claimed_by : row.runner;
  if (scope && holder !== null && holder !== scope.machine) throw wrongMachineError(scope, "id");
  if (row.lease !== lease)
    throw new ProblemError("lease_lost", `This lease is no longer valid for ${id}, which is ${row.state}`);
  return toCommand(row);
}

export async function renewCommand(context: ControlContext, body: unknown, holder: LeaseTarget): Promise<Command> {
  const { lease } = parseBody(RenewalSchema, body);
  const values = [context.now() + context.leaseSeconds * 1000];
  const command = await updateUnderLease(context, { ...holder, lease }, { sql: RENEW, values });
  if (command.state === "running") return command;
  throw new ProblemError("lease_lost", `${command.id} has ended as ${command.state}`);
}

/**
 * Applies a triage for a runner that no longer has the finding, and returns the command. Undefined if the report must be
 * handled as usual. Two copies of one report may both apply it, which changes nothing further.
 */
async function triageHere(
  context: ControlContext,
  holder: LeaseTarget & { lease: string },
  row: CommandRow | undefined,
): Promise<Command | undefined> {
  if (row?.kind !== "triage" || !row.claimed_by || row.claimed_by !== (holder.scope?.machine ?? row.claimed_by))
    return undefined;
  if (row.state !== "running") return row.detail === APPLIED_HERE ? toCommand(row) : undefined;
  const first = await planOrphanTriage(context, toCommand(row), row.claimed_by);
  return first && updateUnderLease(context, holder, { sql: REPORT, values: ["succeeded", APPLIED_HERE], first });
}

/** A runner sends a cycle's heartbeat before it reports the command. So its warnings are those of that cycle. */
async function degradeBlindCycle(
  context: ControlContext,
  report: Report,
  row: CommandRow | undefined,
): Promise<Report> {
  if (report.state !== "succeeded" || row?.kind !== "run_cycle" || !row.claimed_by) return report;
  // A report that is sent again gets the first answer.
  if (row.state !== "running") return row.state === "degraded" ? { ...report, state: row.state } : report;
  const warning = (await readRunnerWarnings(context, row.claimed_by)).find(isMachineWarning);
  if (!warning) return report;
  return { ...report, state: "degraded", detail: [report.detail, warning.message].filter(Boolean).join(". ") };
}

export async function reportCommand(context: ControlContext, body: unknown, target: LeaseTarget): Promise<Command> {
  const report = parseBody(ReportSchema, body);
  const holder = { ...target, lease: report.lease };
  const [row] = await selectCommands(context, "workspace = ?1 AND id = ?3 AND lease = ?4", [holder.id, holder.lease]);
  const { state, detail } = await degradeBlindCycle(context, report, row);
  const applied = state === "failed" && detail === NO_SUCH_FINDING && (await triageHere(context, holder, row));
  if (applied) return applied;
  const values = [state, detail ? toStoredText(detail, CONTROL_LIMITS.detailLength) : null];
  const command = await updateUnderLease(context, holder, { sql: REPORT, values });
  if (command.state === state) return command;
  throw new ProblemError("invalid_transition", `${command.id} was already reported as ${command.state}`);
}
