import { formatTime, parsePageRequest, toPage } from "../../base/mod.ts";
import {
  COMMAND_STATES,
  CONTROL_LIMITS,
  type ControlStatus,
  type Heartbeat,
  type RunnerStatus,
  type Snapshot,
  type StatusQuery,
} from "../../contracts/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { EFFECTIVE_STATE } from "./command-queries.ts";
import { readMachines, toMachineNotices } from "./machines.ts";

const { statusRunners } = CONTROL_LIMITS;
/**
 * SQL on `control_runners`, with the current time as `?2`: the runner has missed three heartbeats. Its interval is
 * taken to be five minutes if it gave none, and is capped at a day.
 */
export const IS_SILENT =
  "?2 - heard_at > 3000 * min(coalesce(nullif(heartbeat ->> 'interval_seconds', 0), 300), 86400)";
const RUNNERS = `
  SELECT name, ${IS_SILENT} AS silent, heartbeat, heartbeat_at, snapshot, audit_head, audit_alarm FROM control_runners
  WHERE workspace = ?1 AND name > ?3 AND (?4 IS NULL OR name = ?4) ORDER BY name LIMIT ?5`;
const TOTALS = `
  SELECT count(*) AS runners, count(*) FILTER (WHERE ${IS_SILENT}) AS silent,
    (SELECT json_group_array(name) FROM (
      SELECT name FROM control_runners WHERE workspace = ?1 AND ${IS_SILENT} ORDER BY heard_at, name LIMIT ${statusRunners})) AS names,
    (SELECT json_group_object(shown, total) FROM (
      SELECT ${EFFECTIVE_STATE} AS shown, count(*) AS total FROM control_commands WHERE workspace = ?1 GROUP BY shown)) AS commands
  FROM control_runners WHERE workspace = ?1`;

interface RunnerRow extends Record<"heartbeat" | "snapshot" | "audit_head" | "audit_alarm", string | null> {
  name: string;
  silent: number;
  heartbeat_at: number | null;
}

interface Totals {
  runners: number;
  silent: number;
  names: string;
  commands: string;
}

function toRunnerStatus(row: RunnerRow): RunnerStatus {
  const heartbeat: Partial<Heartbeat> = JSON.parse(row.heartbeat ?? "{}");
  const snapshot: Snapshot | null = JSON.parse(row.snapshot ?? "null");
  const alarm = JSON.parse(row.audit_alarm ?? "null");
  return {
    runner: row.name,
    silent: row.silent === 1,
    last_heartbeat: row.heartbeat_at === null ? null : formatTime(row.heartbeat_at),
    state: heartbeat.state ?? snapshot?.state ?? null,
    sequence: heartbeat.sequence ?? snapshot?.sequence ?? null,
    asset: heartbeat.asset ?? null,
    version: heartbeat.version ?? null,
    interval_seconds: heartbeat.interval_seconds ?? null,
    outbox: heartbeat.outbox ?? null,
    audit_head: JSON.parse(row.audit_head ?? "null"),
    audit_alarm: alarm && { ...alarm, at: formatTime(alarm.at) },
    snapshot,
    ...(heartbeat.guards && { guards: heartbeat.guards }),
  };
}

export async function readStatus(context: OntologyContext, query: StatusQuery): Promise<ControlStatus> {
  const { sql, workspace, now } = context;
  const request = parsePageRequest<[string]>(query, "string", { default: statusRunners, max: statusRunners });
  const { limit, after } = request;
  const time = now();
  const [rows, [totals]] = await Promise.all([
    sql.query<RunnerRow>(RUNNERS, [workspace, time, after?.[0] ?? "", query.runner ?? null, limit + 1]),
    sql.query<Totals>(TOTALS, [workspace, time]),
  ]);
  const { items, ...pageEnd } = toPage(rows, request, ({ name }) => [name]);
  const machines = Map.groupBy(
    await readMachines(
      context,
      items.map(({ name }) => name),
    ),
    ({ name }) => name,
  );
  const silentCount = totals?.silent ?? 0;
  return {
    workspace,
    time: formatTime(time),
    runners: items.map((row) => ({ ...toRunnerStatus(row), ...toMachineNotices(machines.get(row.name)?.[0], time) })),
    ...pageEnd,
    runner_count: totals?.runners ?? 0,
    silent: JSON.parse(totals?.names ?? "[]"),
    ...(silentCount > statusRunners && { silent_truncated: true }),
    silent_count: silentCount,
    commands: {
      ...Object.fromEntries(COMMAND_STATES.map((state) => [state, 0])),
      ...JSON.parse(totals?.commands ?? "{}"),
    },
  };
}
