/** Keeps each runner's latest heartbeat and snapshot, in whatever order they arrive. */

import { badParameter, formatTime, type SqlValue, type Statement } from "../../base/mod.ts";
import { findSecretsInIdentifier } from "../../base/redact/mod.ts";
import {
  type Acknowledgement,
  CONTROL_LIMITS,
  HeartbeatSchema,
  type Snapshot,
  SnapshotSchema,
} from "../../contracts/mod.ts";
import { fieldError, type OntologyContext, parseAbsoluteTime } from "../../ontology/mod.ts";
import type { ControlContext, TokenScope } from "./context.ts";
import { isHistoryMissing, type StoredHeartbeat } from "./history-check.ts";
import { hasOpenCommand } from "./leases.ts";
import { HAS_STANDING_ALARM, readMachines } from "./machines.ts";
import { ASSET_PREFIX } from "./owners.ts";
import { recordAsset } from "./reinstalls.ts";
import { parseRunnerBody } from "./request-bodies.ts";
import { planReturn } from "./retire.ts";
import { allowlistWarnings } from "./runner-warnings.ts";
import { parseUnsharedId } from "./sync-references.ts";
import { checkOwnership, retryOnDuplicateKey } from "./token-scope.ts";

/** A delayed copy of a request is not expected to arrive later than this. */
const MAX_DELAY_MS = 5 * 60_000;

type MessageKind = "heartbeat" | "snapshot";

/**
 * SQL for whether the message `?4`, created at `?5`, should replace the stored one. The runner's timestamps decide if
 * both are known, because a restored store starts again from a lower sequence number. Otherwise the sequence number
 * decides, until the stored message is so old that the new one cannot be a delayed copy.
 */
function isNewerSql(kind: MessageKind): string {
  const [sent, stored] = ["(?4 ->> 'sequence')", `(${kind} ->> 'sequence')`];
  const isOld = `?3 - ${kind}_at >= ${MAX_DELAY_MS}`;
  return `iif(?5 <> ${kind}_time AND ${kind}_time < ?3 + ${MAX_DELAY_MS},
    ?5 > ${kind}_time OR (${isOld} AND ${sent} > ${stored}),
    coalesce(${sent} >= ${stored}, true) OR ?4 ->> 'asset' <> ${kind} ->> 'asset' OR ${isOld})`;
}

const RUNNER = "workspace = ?1 AND name = ?2";
const REGISTER = "INSERT INTO control_runners (workspace, name, heard_at) VALUES (?1, ?2, ?3) ON CONFLICT DO NOTHING";
/** For a heartbeat that came too late to be kept. D1 charges for each row written, so any other writes one. */
const MARK_HEARD = `UPDATE control_runners SET heard_at = ?3 WHERE ${RUNNER} AND heard_at <> ?3`;
const [HEAD_SENT, HEAD_STORED] = ["(?4 ->> '$.audit_head.sequence')", "(audit_head ->> 'sequence')"];
const IS_REWRITTEN = `${HEAD_SENT} < ${HEAD_STORED} OR (${HEAD_SENT} = ${HEAD_STORED} AND ?4 ->> '$.audit_head.hash' <> audit_head ->> 'hash')`;
/** Another data folder has another audit trail, however long. That raises an alarm, but replaces only an acknowledged one. */
const RAISES_ALARM = `iif(?4 ->> 'asset' <> heartbeat ->> 'asset',
  NOT ${HAS_STANDING_ALARM} AND ${HEAD_SENT} IS NOT NULL AND ${HEAD_STORED} > 0, ${IS_REWRITTEN})`;
const UPDATES: Record<MessageKind, string> = {
  // `?6` is the snapshot that came with it, if any, and `?7` that snapshot's time.
  heartbeat: `
    UPDATE control_runners SET heartbeat = ?4, heartbeat_at = ?3, heartbeat_time = ?5, heard_at = ?3,
      snapshot = coalesce(?6, snapshot), snapshot_at = iif(?6 IS NULL, snapshot_at, ?3),
      snapshot_time = iif(?6 IS NULL, snapshot_time, ?7),
      audit_head = coalesce(?4 -> 'audit_head', audit_head),
      audit_alarm = iif(
        ${RAISES_ALARM},
        json_object('reason', iif(${HEAD_SENT} < ${HEAD_STORED}, 'went_backwards', 'changed'), 'at', ?3,
          'from', json(audit_head), 'to', ?4 -> 'audit_head'),
        audit_alarm)
    WHERE ${RUNNER} AND ${isNewerSql("heartbeat")}`,
  snapshot: `
    UPDATE control_runners SET snapshot = ?4, snapshot_at = ?3, snapshot_time = ?5, heard_at = ?3
    WHERE ${RUNNER} AND snapshot IS NOT ?4 AND ${isNewerSql("snapshot")}`,
};

/**
 * These messages hold only words and numbers, no free text that could be redacted, so one with a secret is rejected.
 */
function serialiseAndCheck(value: object): string {
  const text = JSON.stringify(value);
  if (text.length > CONTROL_LIMITS.snapshotBytes) {
    throw fieldError("payload_too_large", "", `Expected ${CONTROL_LIMITS.snapshotBytes} bytes at most`);
  }
  // Each word is checked alone, because the redactor would mistake a count such as `"secrets":3` for an assignment.
  const words = text.match(/[\w.+-]{16,}/g) ?? [];
  if (findSecretsInIdentifier(words.join("\n")).length > 0)
    throw badParameter("", "A name in the body looks like a secret");
  return text;
}

async function storeIfNewer(
  { sql, workspace, now }: OntologyContext,
  sent: { runner: string },
  { kind, values, first = [] }: { kind: MessageKind; values: SqlValue[]; first?: Statement[] },
): Promise<Acknowledgement> {
  const { runner } = sent;
  const [time, text] = [now(), serialiseAndCheck(sent)];
  await sql.batch([
    ...first,
    { sql: REGISTER, params: [workspace, runner, time] },
    { sql: UPDATES[kind], params: [workspace, runner, time, text, ...values] },
    ...(kind === "heartbeat" ? [{ sql: MARK_HEARD, params: [workspace, runner, time] }] : []),
  ]);
  const stored = await sql.query(`SELECT 1 FROM control_runners WHERE ${RUNNER} AND ${kind} = ?3`, [
    workspace,
    runner,
    text,
  ]);
  return { runner, received_at: formatTime(time), current: stored.length > 0 };
}

export async function recordHeartbeat(
  context: ControlContext,
  body: unknown,
  scope?: TokenScope,
): Promise<Acknowledgement> {
  const { snapshot, ...sent } = parseRunnerBody(HeartbeatSchema, body, scope);
  const createdAt = parseAbsoluteTime("/sent_at", sent.sent_at);
  const asset = sent.asset === undefined ? undefined : parseUnsharedId(sent.asset);
  if (sent.asset !== undefined && !asset?.id.startsWith(ASSET_PREFIX))
    throw badParameter("/asset", `Expected an ID that starts with ${ASSET_PREFIX}`);
  if (snapshot && snapshot.runner !== sent.runner)
    throw badParameter("/snapshot/runner", "Expected the heartbeat's runner");
  const withSnapshot = snapshot ? [serialiseAndCheck(snapshot), snapshotTime(snapshot, "/snapshot")] : [null, null];
  const history_missing = await isHistoryMissing(context, { ...sent, asset: asset?.id });
  const beat: StoredHeartbeat = {
    ...sent,
    asset: asset?.id,
    warnings: allowlistWarnings(sent.warnings),
    history_missing,
  };
  const [machine] = await readMachines(context, [sent.runner]);
  const acknowledgement = await retryOnDuplicateKey(async () => {
    const owned =
      scope && asset && (await checkOwnership(context, [{ ...asset, path: "/asset", byRunner: true }], scope));
    const first = [...(owned?.statements ?? []), ...planReturn(context, machine)];
    return storeIfNewer(context, beat, { kind: "heartbeat", values: [createdAt ?? null, ...withSnapshot], first });
  });
  if (asset && acknowledgement.current) await recordAsset(context, { runner: sent.runner, asset: asset.id }, machine);
  return {
    ...acknowledgement,
    ...(sent.history && { history_missing, accepts_servers: true }),
    ...(snapshot && { commands_waiting: await hasOpenCommand(context, sent.runner) }),
  };
}

function snapshotTime({ started_at, finished_at }: Snapshot, path = ""): number | null {
  const startedAt = parseAbsoluteTime(`${path}/started_at`, started_at);
  return parseAbsoluteTime(`${path}/finished_at`, finished_at) ?? startedAt ?? null;
}

export async function recordSnapshot(
  context: OntologyContext,
  body: unknown,
  scope?: TokenScope,
): Promise<Acknowledgement> {
  const sent = parseRunnerBody(SnapshotSchema, body, scope);
  const [machine] = await readMachines(context, [sent.runner]);
  return storeIfNewer(context, sent, {
    kind: "snapshot",
    values: [snapshotTime(sent)],
    first: planReturn(context, machine),
  });
}
