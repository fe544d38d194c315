/** What the coordinator knows of a machine apart from its latest report: `control_machines`. */
import { DAY_MS, formatTime } from "../../base/mod.ts";
import { CONTROL_LIMITS, type MachineNotices } from "../../contracts/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";

/** One change back may be a restored backup. A second means that two data folders are in use. */
export const RETURNS_OF_SHARED_NAME = 2;
/** A runner that keeps being refused costs one write in this time. */
const REFUSAL_REFRESH_MS = 3_600_000;

export const MACHINE = "workspace = ?1 AND name = ?2";
/** SQL on `control_runners`: it has an audit alarm that nobody has acknowledged. */
export const HAS_STANDING_ALARM = "(audit_alarm IS NOT NULL AND audit_alarm -> 'acknowledged' IS NULL)";
const RECORD_REFUSAL = `
  INSERT INTO control_machines (workspace, name, refusal) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET refusal = ?3
  WHERE refusal IS NULL OR json_remove(refusal, '$.at') <> json_remove(?3, '$.at')
    OR ?3 ->> 'at' - refusal ->> 'at' > ${REFUSAL_REFRESH_MS}`;

export interface MachineRow {
  name: string;
  asset: string | null;
  assets: string;
  replaced_at: number | null;
  replaced_acknowledged: string | null;
  returns: number;
  refusal: string | null;
  retired_at: number | null;
  retired_by: string | null;
}

export function readMachines({ sql, workspace }: OntologyContext, names: string[]): Promise<MachineRow[]> {
  return sql.query(
    "SELECT m.* FROM json_each(?2) j CROSS JOIN control_machines m ON m.workspace = ?1 AND m.name = j.value",
    [workspace, JSON.stringify(names)],
  );
}

/** Either machine may be at fault, so the operator is shown both names. */
export function recordRefusal(
  { sql, workspace, now }: OntologyContext,
  machine: string,
  refusal: { id: string; owner: string; by_runner: boolean },
): Promise<void> {
  return sql.batch([{ sql: RECORD_REFUSAL, params: [workspace, machine, JSON.stringify({ ...refusal, at: now() })] }]);
}

/** The notices in a machine's status. Like an audit alarm, each lasts for 90 days. */
export function toMachineNotices(row: MachineRow | undefined, now: number): MachineNotices {
  if (!row) return {};
  const since = now - CONTROL_LIMITS.runnerDays * DAY_MS;
  const refusal = JSON.parse(row.refusal ?? "null");
  const { replaced_at: at, assets, asset, returns } = row;
  const other_assets = (JSON.parse(assets) as string[]).filter((id) => id !== asset);
  const acknowledged = JSON.parse(row.replaced_acknowledged ?? "null") ?? undefined;
  const kind = returns >= RETURNS_OF_SHARED_NAME ? "shared_name" : "reinstalled";
  return {
    ...(at !== null && at >= since && { identity: { kind, at: formatTime(at), other_assets, acknowledged } }),
    ...(refusal?.at >= since && {
      refused: { id: refusal.id, owner: refusal.owner, at: formatTime(refusal.at), acknowledged: refusal.acknowledged },
    }),
  };
}
