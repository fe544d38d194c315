/** Keeps each runner's latest heartbeat and snapshot, in whatever order they arrive. */

import { badParameter, formatTime, type Statement } from "../../base/mod.ts";
import { findSecrets } from "../../base/redact/mod.ts";
import { type Acknowledgement, CONTROL_LIMITS, HeartbeatSchema, SnapshotSchema } from "../../contracts/mod.ts";
import { type Context, fieldError, timeOf } from "../../ontology/mod.ts";
import { spoken } from "./bodies.ts";
import type { Speaker } from "./context.ts";
import { ASSET } from "./owners.ts";
import { admit, againIfBeaten, ownableId } from "./scope.ts";

/** A stray copy of a request is not expected to be later than this. */
const STRAY_MS = 5 * 60_000;

type Part = "heartbeat" | "snapshot";

/**
 * Whether `?4`, made at `?5`, replaces what is kept. The runner's times decide where both are known, since a store that
 * was restored counts from lower down. Otherwise the sequence does, until what is kept is too old to be raced.
 */
function isNewer(part: Part): string {
  const [sent, kept] = ["(?4 ->> 'sequence')", `(${part} ->> 'sequence')`];
  const isOld = `?3 - ${part}_at >= ${STRAY_MS}`;
  return `iif(?5 <> ${part}_time AND ${part}_time < ?3 + ${STRAY_MS},
    ?5 > ${part}_time OR (${isOld} AND ${sent} > ${kept}),
    coalesce(${sent} >= ${kept}, true) OR ?4 ->> 'asset' <> ${part} ->> 'asset' OR ${isOld})`;
}

const RUNNER = "workspace = ?1 AND name = ?2";
const MEET = "INSERT INTO control_runners (workspace, name, heard_at) VALUES (?1, ?2, ?3)";
const [HEAD_SENT, HEAD_KEPT] = ["(?4 ->> '$.audit_head.sequence')", "(audit_head ->> 'sequence')"];
const STATEMENTS: Record<Part, { meet: string; keep: string }> = {
  heartbeat: {
    meet: `${MEET} ON CONFLICT DO UPDATE SET heard_at = ?3`,
    keep: `
      UPDATE control_runners SET heartbeat = ?4, heartbeat_at = ?3, heartbeat_time = ?5,
        audit_head = coalesce(?4 -> 'audit_head', audit_head),
        audit_alarm = iif(
          ${HEAD_SENT} < ${HEAD_KEPT} OR (${HEAD_SENT} = ${HEAD_KEPT} AND ?4 ->> '$.audit_head.hash' <> audit_head ->> 'hash'),
          json_object('reason', iif(${HEAD_SENT} < ${HEAD_KEPT}, 'went_backwards', 'changed'), 'at', ?3,
            'from', json(audit_head), 'to', ?4 -> 'audit_head'),
          audit_alarm)
      WHERE ${RUNNER} AND ${isNewer("heartbeat")}`,
  },
  snapshot: {
    meet: `${MEET} ON CONFLICT DO NOTHING`,
    keep: `
      UPDATE control_runners SET snapshot = ?4, snapshot_at = ?3, snapshot_time = ?5, heard_at = ?3
      WHERE ${RUNNER} AND snapshot IS NOT ?4 AND ${isNewer("snapshot")}`,
  },
};

/** These hold no prose that could be redacted, only words and numbers, so one that holds a secret is refused. */
function serialised(value: object): string {
  const text = JSON.stringify(value);
  if (text.length > CONTROL_LIMITS.snapshotBytes) {
    throw fieldError("payload_too_large", "", `Expected ${CONTROL_LIMITS.snapshotBytes} bytes at most`);
  }
  // Word by word, since `"secrets":3` is a count and no assignment.
  const words = text.match(/[\w.+-]{16,}/g) ?? [];
  if (findSecrets(words.join("\n")).length > 0) throw badParameter("", "A name in the body looks like a secret");
  return text;
}

async function keep(
  { sql, workspace, now }: Context,
  sent: { runner: string },
  { part, madeAt, first = [] }: { part: Part; madeAt: number | undefined; first?: Statement[] },
): Promise<Acknowledgement> {
  const { runner } = sent;
  const [time, text] = [now(), serialised(sent)];
  await sql.batch([
    ...first,
    { sql: STATEMENTS[part].meet, params: [workspace, runner, time] },
    { sql: STATEMENTS[part].keep, params: [workspace, runner, time, text, madeAt ?? null] },
  ]);
  const kept = await sql.query(`SELECT 1 FROM control_runners WHERE ${RUNNER} AND ${part} = ?3`, [
    workspace,
    runner,
    text,
  ]);
  return { runner, received_at: formatTime(time), current: kept.length > 0 };
}

export async function heartbeat(context: Context, body: unknown, speaker?: Speaker): Promise<Acknowledgement> {
  const sent = spoken(HeartbeatSchema, body, speaker);
  const madeAt = timeOf("/sent_at", sent.sent_at);
  const asset = sent.asset === undefined ? undefined : (ownableId(sent.asset) ?? "");
  if (asset?.startsWith(ASSET) === false) throw badParameter("/asset", `Expected an ID that starts with ${ASSET}`);
  const beat = { ...sent, asset };
  return againIfBeaten(async () => {
    const first =
      speaker && asset ? await admit(context, [{ id: asset, path: "/asset", claim: "runner" }], speaker) : [];
    return keep(context, beat, { part: "heartbeat", madeAt, first });
  });
}

export async function snapshot(context: Context, body: unknown, speaker?: Speaker): Promise<Acknowledgement> {
  const sent = spoken(SnapshotSchema, body, speaker);
  const startedAt = timeOf("/started_at", sent.started_at);
  return keep(context, sent, { part: "snapshot", madeAt: timeOf("/finished_at", sent.finished_at) ?? startedAt });
}
