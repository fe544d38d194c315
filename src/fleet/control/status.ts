import { formatTime, parsePageRequest, toPage } from "../../base/mod.ts";
import {
  COMMAND_STATES,
  CONTROL_LIMITS,
  type ControlStatus,
  RUNNER_WARNING_MESSAGES,
  type RunnerStatus,
  type RunnerWarning,
  type Snapshot,
  type StatusQuery,
} from "../../contracts/mod.ts";
import { EFFECTIVE_STATE } from "./command-queries.ts";
import type { ControlContext } from "./context.ts";
import { readFleetNotices } from "./fleet-notices.ts";
import { recheckHistory, type StoredHeartbeat } from "./history-check.ts";
import { readMachines, toMachineNotices } from "./machines.ts";
import { degradeIfWarned, groupByCode, listRunnerWarnings } from "./runner-warnings.ts";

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
/** Whatever the page, so that no warning is out of sight. The condition only spares parsing the healthy runners. */
const MAYBE_WARNED = `
  SELECT name, heartbeat, snapshot FROM control_runners WHERE workspace = ?1 AND NOT (${IS_SILENT}) AND (
    coalesce(heartbeat ->> 'state', snapshot ->> 'state') <> 'succeeded' OR instr(snapshot, '"reason"')
    OR json_array_length(heartbeat, '$.warnings') OR heartbeat ->> 'history_missing'
    OR heartbeat ->> '$.history.state' = 'sending' OR heartbeat ->> '$.outbox.depth' OR heartbeat ->> '$.outbox.set_aside')
  ORDER BY name`;
const REPORTS = "SELECT name, heartbeat, snapshot FROM control_runners WHERE workspace = ?1 AND name = ?2";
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

type ReportRow = Pick<RunnerRow, "name" | "heartbeat" | "snapshot">;
type Parsed<Row> = Omit<Row, "heartbeat" | "snapshot"> & {
  heartbeat: Partial<StoredHeartbeat>;
  snapshot: Snapshot | null;
};

function parseReports<Row extends ReportRow>(row: Row): Parsed<Row> {
  return { ...row, heartbeat: JSON.parse(row.heartbeat ?? "{}"), snapshot: JSON.parse(row.snapshot ?? "null") };
}

function toRunnerStatus(row: Parsed<RunnerRow>): RunnerStatus {
  const { heartbeat, snapshot } = row;
  const warnings = listRunnerWarnings(heartbeat, snapshot);
  const state = heartbeat.state ?? snapshot?.state ?? null;
  const alarm = JSON.parse(row.audit_alarm ?? "null");
  return {
    runner: row.name,
    silent: row.silent === 1,
    last_heartbeat: row.heartbeat_at === null ? null : formatTime(row.heartbeat_at),
    state: degradeIfWarned(state, warnings),
    sequence: heartbeat.sequence ?? snapshot?.sequence ?? null,
    asset: heartbeat.asset ?? null,
    version: heartbeat.version ?? null,
    interval_seconds: heartbeat.interval_seconds ?? null,
    outbox: heartbeat.outbox ?? null,
    audit_head: JSON.parse(row.audit_head ?? "null"),
    audit_alarm: alarm && { ...alarm, at: formatTime(alarm.at) },
    snapshot: snapshot && { ...snapshot, state: degradeIfWarned(snapshot.state, warnings) },
    ...(heartbeat.guards && { guards: heartbeat.guards }),
    ...(heartbeat.secrets && { secrets: heartbeat.secrets }),
    warnings,
  };
}

export async function readStatus(context: ControlContext, query: StatusQuery): Promise<ControlStatus> {
  const { sql, workspace, now } = context;
  const request = parsePageRequest<[string]>(query, "string", { default: statusRunners, max: statusRunners });
  const { limit, after } = request;
  const time = now();
  const [rows, [totals], reports, notices] = await Promise.all([
    sql.query<RunnerRow>(RUNNERS, [workspace, time, after?.[0] ?? "", query.runner ?? null, limit + 1]),
    sql.query<Totals>(TOTALS, [workspace, time]),
    sql.query<ReportRow>(MAYBE_WARNED, [workspace, time]),
    readFleetNotices(context),
  ]);
  const { items, ...pageEnd } = toPage(rows.map(parseReports), request, ({ name }) => [name]);
  const candidates = reports.map(parseReports);
  await recheckHistory(
    context,
    [...items, ...candidates].map(({ heartbeat }) => heartbeat),
  );
  const warned = candidates
    .map(({ name, heartbeat, snapshot }) => ({
      name,
      codes: listRunnerWarnings(heartbeat, snapshot).map(({ code }) => code),
    }))
    .filter(({ codes }) => codes.length > 0);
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
    warnings: groupByCode(RUNNER_WARNING_MESSAGES, warned),
    warned_count: warned.length,
    notices,
    commands: {
      ...Object.fromEntries(COMMAND_STATES.map((state) => [state, 0])),
      ...JSON.parse(totals?.commands ?? "{}"),
    },
  };
}

/** The warnings that one runner's latest reports give. */
export async function readRunnerWarnings({ sql, workspace }: ControlContext, runner: string): Promise<RunnerWarning[]> {
  const rows = await sql.query<ReportRow>(REPORTS, [workspace, runner]);
  return rows.map(parseReports).flatMap(({ heartbeat, snapshot }) => listRunnerWarnings(heartbeat, snapshot));
}
