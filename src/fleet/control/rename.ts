/** Renaming a runner, for a machine whose name or token label has changed. */
import { badParameter } from "../../base/mod.ts";
import { type Renamed, RenameSchema } from "../../contracts/mod.ts";
import { fieldError } from "../../ontology/mod.ts";
import type { ControlContext } from "./context.ts";
import { showAssetsAndInventory } from "./inventory.ts";
import { HAS_STANDING_ALARM, MACHINE, readMachines } from "./machines.ts";
import { ASSET_PREFIX, FINDING_PREFIX, ownedEntitiesSql } from "./owners.ts";
import { parseBody } from "./request-bodies.ts";

// In each statement `?1` is the workspace, `?2` the old name and `?3` the new.
const OWNED_ENTITIES = ownedEntitiesSql(ASSET_PREFIX, FINDING_PREFIX);
/** Every record that has an owner of its own. The rest follow one of these. */
const OWNED_ROOTS = ownedEntitiesSql(
  ASSET_PREFIX,
  FINDING_PREFIX,
  "automation_run:",
  "evidence:svc:",
  "case:svc:",
  "remediation_action:svc:",
);
// Setting `live` refreshes the runner's name in the edge's list, also for findings that the machine will not send again.
const REFRESH_FINDINGS = `UPDATE entities SET live = live WHERE n IN (SELECT found.n FROM ${ownedEntitiesSql(FINDING_PREFIX)})`;
// A new name does not clear an alarm.
const KEEP_ALARM = `
  INSERT INTO control_runners (workspace, name, heard_at, audit_alarm)
  SELECT workspace, ?3, heard_at, audit_alarm FROM control_runners WHERE ${MACHINE} AND audit_alarm IS NOT NULL
  ON CONFLICT DO UPDATE SET audit_alarm = iif(${HAS_STANDING_ALARM}, audit_alarm, excluded.audit_alarm)`;
const OPEN_COMMANDS = "workspace = ?1 AND state IN ('queued', 'recovered', 'running') AND runner = ?2";
const RUNNER = "control_runners WHERE workspace = ?1 AND name = ?2";
const COUNTS = `
  SELECT (SELECT count(*) FROM ${OWNED_ENTITIES}) AS entities, (SELECT count(*) FROM control_commands WHERE ${OPEN_COMMANDS}) AS commands,
    (SELECT count(*) FROM ${RUNNER}) AS runners`;

type Counts = Record<"entities" | "commands" | "runners", number>;

/** Moves the old name's records and open commands to the new name, and deletes the old runner. */
export async function renameRunner(context: ControlContext, body: unknown, actor: string): Promise<Renamed> {
  const { from, to } = parseBody(RenameSchema, body);
  if (from === to) throw badParameter("/to", "Expected a name that differs from the old one");
  const old = [context.workspace, from];
  const [counts] = await context.sql.query<Counts>(COUNTS, old);
  if (!counts || !Object.values(counts).some(Boolean)) {
    throw fieldError("not_found", "/from", `Nothing here belongs to a runner named ${from}`);
  }
  const [machine] = await readMachines(context, [from]);
  await context.commit(
    [
      { sql: "UPDATE control_owners SET runner = ?3 WHERE workspace = ?1 AND runner = ?2", params: [...old, to] },
      // Any entities that the old name still owns were synced with an unlabelled token or by version 1.0, and so have no owner row yet.
      {
        sql: `INSERT INTO control_owners (workspace, id, runner, taken_at) SELECT ?1, found.id, ?3, ?4 FROM ${OWNED_ROOTS}`,
        params: [...old, to, context.now()],
      },
      { sql: REFRESH_FINDINGS, params: [context.workspace, to] },
      { sql: `UPDATE control_commands SET runner = ?3 WHERE ${OPEN_COMMANDS}`, params: [...old, to] },
      { sql: KEEP_ALARM, params: [...old, to] },
      { sql: `DELETE FROM ${RUNNER}`, params: old },
      // A retired name's inventory shows again, since it is now that of a machine in use.
      ...(machine?.retired_at ? showAssetsAndInventory(context, JSON.parse(machine.assets)) : []),
      { sql: `DELETE FROM control_machines WHERE ${MACHINE}`, params: old },
      // The next heartbeat merges the assets that the new name has gained. What was refused it may be its own now.
      {
        sql: `UPDATE control_machines SET asset = NULL, refusal = NULL WHERE ${MACHINE}`,
        params: [context.workspace, to],
      },
    ],
    { actor, action: "runner.renamed", subject: from, detail: { to } },
  );
  return { from, to, entities: counts.entities, commands: counts.commands };
}
