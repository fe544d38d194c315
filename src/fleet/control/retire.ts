/** Retiring a machine, and bringing it back when it reports again. Nothing that it sent is deleted. */
import { formatTime, type Statement } from "../../base/mod.ts";
import { type Retired, RetireSchema } from "../../contracts/mod.ts";
import { fieldError, type OntologyContext } from "../../ontology/mod.ts";
import type { ControlContext } from "./context.ts";
import { hideAssets, hideInventory, showAssetsAndInventory } from "./inventory.ts";
import { MACHINE, type MachineRow, readMachines } from "./machines.ts";
import { FINDING_PREFIX, ownedEntitiesSql } from "./owners.ts";
import { readReportedAssets } from "./reinstalls.ts";
import { parseBody } from "./request-bodies.ts";

// In each statement `?1` is the workspace and `?2` the name.
const OPEN_COMMANDS = "workspace = ?1 AND state IN ('queued', 'recovered', 'running') AND runner = ?2";
const COUNTS = `
  SELECT (SELECT count(*) FROM control_runners WHERE ${MACHINE}) AS runners,
    (SELECT count(*) FROM control_commands WHERE ${OPEN_COMMANDS}) AS commands,
    (SELECT count(*) FROM ${ownedEntitiesSql(FINDING_PREFIX)} AND found.live) AS findings`;
const MARK_RETIRED = `
  INSERT INTO control_machines (workspace, name, retired_at, retired_by) VALUES (?1, ?2, ?3, ?4)
  ON CONFLICT DO UPDATE SET retired_at = ?3, retired_by = ?4`;
const KEEP_AUDIT_STATE = `
  UPDATE control_machines SET asset = NULL, assets = ?3, replaced_at = NULL, returns = 0, refusal = NULL,
    (audit_head, audit_alarm) = (SELECT audit_head, audit_alarm FROM control_runners WHERE ${MACHINE})
  WHERE ${MACHINE}`;
const CANCEL_COMMANDS = `
  UPDATE control_commands SET state = 'canceled', updated_at = ?3, lease = NULL, lease_expires_at = NULL, detail = ?4
  WHERE ${OPEN_COMMANDS}`;
const CLEAR_REFUSAL = `UPDATE control_machines SET refusal = NULL WHERE ${MACHINE}`;
const RESTORE_RUNNER = `
  INSERT OR IGNORE INTO control_runners (workspace, name, heard_at, audit_head, audit_alarm)
  SELECT workspace, name, ?3, audit_head, audit_alarm FROM control_machines WHERE ${MACHINE}`;
const MARK_RETURNED = `
  UPDATE control_machines SET retired_at = NULL, retired_by = NULL, audit_head = NULL, audit_alarm = NULL WHERE ${MACHINE}`;

/** Retiring a machine that is already retired only clears a refusal since then, and answers with the first retirement. */
export async function retireRunner(context: ControlContext, body: unknown, actor: string): Promise<Retired> {
  const { runner } = parseBody(RetireSchema, body);
  const { sql, workspace } = context;
  const [name, time] = [[workspace, runner], context.now()];
  const [[machine], assets, [counts]] = await Promise.all([
    readMachines(context, [runner]),
    readReportedAssets(context, runner),
    sql.query<Record<"runners" | "commands" | "findings", number>>(COUNTS, name),
  ]);
  const { runners = 0, commands = 0, findings = 0 } = counts ?? {};
  const retired = { runner, findings, commands };
  const audit = { actor, action: "runner.retired", subject: runner, detail: { findings, commands } } as const;
  if (machine?.retired_at && machine.retired_by) {
    if (machine.refusal) await context.commit([{ sql: CLEAR_REFUSAL, params: name }], audit);
    return { ...retired, retired_at: formatTime(machine.retired_at), retired_by: machine.retired_by };
  }
  if (runners + findings + assets.length === 0 && !machine?.refusal) {
    throw fieldError("not_found", "/runner", `No machine named ${runner} has reported here`);
  }
  await context.commit(
    [
      { sql: MARK_RETIRED, params: [...name, time, actor] },
      { sql: KEEP_AUDIT_STATE, params: [...name, JSON.stringify(assets)] },
      { sql: CANCEL_COMMANDS, params: [...name, time, `${actor} retired the machine`] },
      hideAssets(context, assets),
      ...hideInventory(context, assets),
      { sql: `DELETE FROM control_runners WHERE ${MACHINE}`, params: name },
    ],
    audit,
  );
  return { ...retired, retired_at: formatTime(time), retired_by: actor };
}

/** The statements that undo a retirement, if any. The audit head comes back too, to check the next heartbeat against. */
export function planReturn(context: OntologyContext, machine: MachineRow | undefined): Statement[] {
  if (!machine?.retired_at) return [];
  const { name, assets } = machine;
  const { workspace, now } = context;
  return [
    { sql: RESTORE_RUNNER, params: [workspace, name, now()] },
    { sql: MARK_RETURNED, params: [workspace, name] },
    ...showAssetsAndInventory(context, JSON.parse(assets)),
  ];
}
