/** Reads commands. In every statement on `control_commands`, `?1` is the workspace and `?2` the current time. */

import { MATCHES_FETCHED, onlyMatch, requireIdPrefix } from "../../base/ids/mod.ts";
import { formatTime, ProblemError, parsePageRequest, requireWords, type SqlValue, toPage } from "../../base/mod.ts";
import {
  COMMAND_KINDS,
  COMMAND_STATES,
  CONTROL_LIMITS,
  type Command,
  type CommandsPage,
  type CommandsQuery,
} from "../../contracts/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";
import { parseFindingPrefix } from "./triage-target.ts";

const { leases } = CONTROL_LIMITS;
export const IS_EXPIRED = "(state = 'running' AND lease_expires_at <= ?2)";
/** The state and the detail of a command whose lease has expired. */
export const EXPIRED_STATE = `iif(attempts >= ${leases}, 'failed', 'recovered')`;
export const EXPIRED_DETAIL = `'Lease ' || attempts || ' of ${leases} ran out'`;
export const EFFECTIVE_STATE = `iif(${IS_EXPIRED}, ${EXPIRED_STATE}, state)`;
/** The command has not ended. The first condition is only there so that SQLite can use the index. */
export const IS_OPEN = `state IN ('queued', 'recovered', 'running') AND ${EFFECTIVE_STATE} <> 'failed'`;

const SELECT = `
  SELECT n, id, kind, ${EFFECTIVE_STATE} AS state, runner, payload, queued_by, queued_at, claimed_by, attempts, request_hash,
    iif(${IS_EXPIRED}, lease_expires_at, updated_at) AS updated_at, iif(${IS_EXPIRED}, ${EXPIRED_DETAIL}, detail) AS detail,
    iif(${IS_EXPIRED}, NULL, lease) AS lease, iif(${IS_EXPIRED}, NULL, lease_expires_at) AS lease_expires_at
  FROM control_commands WHERE`;

export interface CommandRow extends Omit<Command, "payload" | "queued_at" | "updated_at" | "lease_expires_at"> {
  n: number;
  payload: string;
  queued_at: number;
  updated_at: number;
  /** The lease that the command is running under, or that it was reported under. */
  lease: string | null;
  lease_expires_at: number | null;
  request_hash: string;
}

/** Selects the commands that meet a condition. The condition's own parameters start at `?3`. */
export function selectCommands(
  { sql, workspace, now }: OntologyContext,
  where: string,
  params: SqlValue[],
): Promise<CommandRow[]> {
  return sql.query(`${SELECT} ${where}`, [workspace, now(), ...params]);
}

export function toCommand({ n, lease, request_hash, ...row }: CommandRow): Command {
  return {
    ...row,
    payload: JSON.parse(row.payload),
    queued_at: formatTime(row.queued_at),
    updated_at: formatTime(row.updated_at),
    lease_expires_at: row.lease_expires_at === null ? null : formatTime(row.lease_expires_at),
  };
}

export function commandNotFound(): ProblemError {
  return new ProblemError("not_found", "There is no command with this ID");
}

/** Finds a command by its ID or a unique prefix of it, in any letter case, with or without `CMD-`. */
export async function findCommand(context: OntologyContext, typed: string): Promise<Command> {
  const where = `workspace = ?1 AND id >= ?3 AND id < ?3 || '~' ORDER BY id LIMIT ${MATCHES_FETCHED}`;
  const rows = await selectCommands(context, where, [requireIdPrefix("command", typed)]);
  return toCommand(onlyMatch("command", typed, rows));
}

export async function listCommands(context: OntologyContext, query: CommandsQuery): Promise<CommandsPage> {
  const request = parsePageRequest<[number]>(query, "number");
  const { limit, after } = request;
  // The `+` makes SQLite read the table backwards from its end. With an index on the workspace it would have to sort.
  const rows = await selectCommands(
    context,
    `+workspace = ?1 AND n < ?3
     AND ${EFFECTIVE_STATE} IN (SELECT value FROM json_each(?4)) AND kind IN (SELECT value FROM json_each(?5))
     AND (?6 IS NULL OR ?6 IN (runner, claimed_by)) AND (?7 IS NULL OR instr(finding, ?7) = 1)
     ORDER BY n DESC LIMIT ?8`,
    [
      after?.[0] ?? Number.MAX_SAFE_INTEGER,
      JSON.stringify(requireWords("state", query.state, COMMAND_STATES) ?? COMMAND_STATES),
      JSON.stringify(requireWords("kind", query.kind, COMMAND_KINDS) ?? COMMAND_KINDS),
      query.runner ?? null,
      query.finding === undefined ? null : parseFindingPrefix("finding", query.finding),
      limit + 1,
    ],
  );
  const page = toPage(rows, request, ({ n }) => [n]);
  return { ...page, items: page.items.map(toCommand) };
}
