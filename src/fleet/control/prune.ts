import { DAY_MS, type Statement } from "../../base/mod.ts";
import { CONTROL_LIMITS } from "../../contracts/mod.ts";
import { ASSET_PREFIX, idPrefixSql } from "./owners.ts";

const { commandDays, endedCommands, runnerDays } = CONTROL_LIMITS;
const HAS_ENDED = "state IN ('succeeded', 'degraded', 'failed', 'canceled')";

/** The statements that apply the retention limits to the coordinator's tables, in every workspace. */
export function pruneControl(now: number): Statement[] {
  const commandsSince = now - commandDays * DAY_MS;
  const runnersSince = now - runnerDays * DAY_MS;
  return [
    { sql: `DELETE FROM control_commands WHERE ${HAS_ENDED} AND updated_at < ?1`, params: [commandsSince] },
    // An old open command is canceled rather than deleted, so that whoever queued it can see that it never ran.
    {
      sql: `
        UPDATE control_commands SET state = 'canceled', updated_at = ?2, lease = NULL, lease_expires_at = NULL,
          detail = 'No runner finished it in ${commandDays} days'
        WHERE NOT ${HAS_ENDED} AND updated_at < ?1`,
      params: [commandsSince, now],
    },
    {
      sql: `
        DELETE FROM control_commands WHERE n IN (
          SELECT n FROM control_commands WHERE ${HAS_ENDED} ORDER BY updated_at DESC, n DESC LIMIT -1 OFFSET ?1)`,
      params: [endedCommands],
    },
    // Only a heartbeat takes ownership of an ID without creating its entity, so this reads one row per machine and none
    // for findings. It must run before the runners are deleted, because it gets the workspaces from them.
    {
      sql: `
        DELETE FROM control_owners
        WHERE workspace IN (SELECT workspace FROM control_runners) AND ${idPrefixSql(ASSET_PREFIX)} AND taken_at < ?1 AND NOT EXISTS (
          SELECT 1 FROM entities e WHERE e.workspace = control_owners.workspace AND e.id = control_owners.id)`,
      params: [runnersSince],
    },
    { sql: "DELETE FROM control_runners WHERE heard_at < ?1", params: [runnersSince] },
    {
      sql: `
        DELETE FROM control_machines WHERE retired_at IS NULL
          AND (workspace, name) NOT IN (SELECT workspace, name FROM control_runners)`,
      params: [],
    },
    { sql: "UPDATE control_runners SET audit_alarm = NULL WHERE audit_alarm ->> 'at' < ?1", params: [runnersSince] },
  ];
}
