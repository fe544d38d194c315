/** Finds out whether this database still holds what it accepted from a runner, or was lost, replaced or restored. */
import type { Heartbeat } from "../../contracts/mod.ts";
import type { ControlContext } from "./context.ts";

/** A heartbeat as it is stored. */
export interface StoredHeartbeat extends Omit<Heartbeat, "snapshot"> {
  history_missing?: boolean;
}

// A labelled token's receipts are stored under its label, on a line before the key.
const LAST_HEARTBEAT_AND_ABSENT_RECEIPTS = `
  SELECT (SELECT heartbeat FROM control_runners WHERE workspace = ?1 AND name = ?2) AS heartbeat,
    (SELECT json_group_array(value) FROM json_each(?3) WHERE NOT EXISTS (
      SELECT 1 FROM receipts WHERE workspace = ?1 AND
        idempotency_key IN (?2 || ':' || value, ?2 || char(10) || ?2 || ':' || value))) AS absent`;

export async function isHistoryMissing(
  { sql, workspace, findLacking }: ControlContext,
  { runner, asset, history }: Heartbeat,
): Promise<boolean> {
  if (!history) return asset !== undefined && (await findLacking({ [runner]: asset })).length > 0;
  const { state, receipts } = history;
  if (state === "unchecked") return true;
  if (receipts.length === 0) return false;
  const [row] = await sql.query<{ heartbeat: string | null; absent: string }>(LAST_HEARTBEAT_AND_ABSENT_RECEIPTS, [
    workspace,
    runner,
    JSON.stringify(receipts),
  ]);
  const last: Partial<StoredHeartbeat> = JSON.parse(row?.heartbeat ?? "{}");
  // Receipts expire, so an idle machine's last one lives on in its heartbeats.
  const confirmed = last.history_missing ? [] : (last.history?.receipts ?? []);
  const absent: string[] = JSON.parse(row?.absent ?? "[]");
  return absent.some((receipt) => !confirmed.includes(receipt));
}

/** A 1.0 runner sends no heartbeat after its records, so they may have arrived since. This updates the heartbeats. */
export async function recheckHistory(
  { findLacking }: ControlContext,
  heartbeats: Partial<StoredHeartbeat>[],
): Promise<void> {
  const doubtful = heartbeats.filter(({ history, history_missing }) => history_missing && !history);
  if (doubtful.length === 0) return;
  const lacking = await findLacking(Object.fromEntries(doubtful.map(({ runner, asset }) => [runner, asset])));
  for (const heartbeat of doubtful) heartbeat.history_missing = lacking.includes(heartbeat.runner ?? "");
}
