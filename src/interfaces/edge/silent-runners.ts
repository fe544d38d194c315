/** Notifies the webhook when a runner goes silent, once for each period of silence. */

import { backoffMs } from "../../base/http/mod.ts";
import { formatTime, SecopsError } from "../../base/mod.ts";
import {
  MAX_SEPARATE_NOTIFICATIONS,
  sendNotification,
  type Webhook,
  type WebhookNotification,
} from "../../delivery/webhook/mod.ts";
import { IS_SILENT } from "../../fleet/control/mod.ts";
import type { OntologyContext } from "../../ontology/mod.ts";

const TIMEOUT_MS = 10_000;
/** Longer than a scheduled run can take, so that a claim only expires if its run died. */
const CLAIM_MS = 120_000;

// In each statement `?1` is the workspace and `?2` a time.
const DELETE_ENDED = `
  DELETE FROM edge_silences WHERE workspace = ?1 AND heard_at IS NOT
    (SELECT heard_at FROM control_runners WHERE workspace = ?1 AND name = runner)`;
const INSERT_NEW = `
  INSERT OR IGNORE INTO edge_silences (workspace, runner, heard_at, due_at)
  SELECT workspace, name, heard_at, 0 FROM control_runners WHERE workspace = ?1 AND ${IS_SILENT}`;
const CLAIM = `UPDATE edge_silences SET claim = ?3, due_at = ?2 + ${CLAIM_MS} WHERE workspace = ?1 AND due_at <= ?2`;
const SELECT_CLAIMED = `
  SELECT runner, heard_at, count(*) OVER () AS total FROM edge_silences WHERE workspace = ?1 AND claim = ?2
  ORDER BY heard_at, runner LIMIT ${MAX_SEPARATE_NOTIFICATIONS}`;
const RELEASE = `
  UPDATE edge_silences SET claim = NULL, due_at = ?2 WHERE workspace = ?1 AND claim = ?3 AND (?4 IS NULL OR runner = ?4)`;

interface Silence {
  runner: string;
  heard_at: number;
  total: number;
}

function buildNotice(
  workspace: string,
  included: Silence[],
  { runner, heard_at, total }: Silence,
): WebhookNotification {
  const runners = included.map((silence) => silence.runner);
  const what =
    included.length === 1
      ? `runner ${runner} has been silent since ${formatTime(heard_at)}`
      : `${total} runners have gone silent: ${runners.join(", ")} and ${total - included.length} more`;
  const fields = { workspace, runners, total: included.length === 1 ? 1 : total };
  return { type: "runner_silent", severity: "HIGH", text: `secops edge (${workspace}): ${what}`, fields };
}

/** Throws if the webhook fails. The notifications that it did not accept are left for a later run. */
export async function notifySilentRunners({ sql, workspace, now }: OntologyContext, webhook: Webhook): Promise<void> {
  const claim = crypto.randomUUID();
  const release = (dueAt: number | null, runner: string | null): Promise<void> =>
    sql.batch([{ sql: RELEASE, params: [workspace, dueAt, claim, runner] }]);
  await sql.batch([
    { sql: DELETE_ENDED, params: [workspace] },
    { sql: INSERT_NEW, params: [workspace, now()] },
    { sql: CLAIM, params: [workspace, now(), claim] },
  ]);
  const silences = await sql.query<Silence>(SELECT_CLAIMED, [workspace, claim]);
  for (const silence of silences) {
    const isFlood = silence.total > MAX_SEPARATE_NOTIFICATIONS;
    const notice = buildNotice(workspace, isFlood ? silences : [silence], silence);
    const outcome = await sendNotification(webhook, notice, { timeoutMs: TIMEOUT_MS });
    if (outcome.kind !== "accepted") {
      // The schedule already spaces out the retries, unless the webhook asks for a longer wait.
      const retryAfterMs = outcome.kind === "failed" ? outcome.retryAfterMs : 0;
      await release(now() + (retryAfterMs && backoffMs(1, retryAfterMs)), null);
      throw new SecopsError(`Cannot notify of a silent runner: ${outcome.reason}`);
    }
    await release(null, isFlood ? null : silence.runner);
    if (isFlood) return;
  }
}
