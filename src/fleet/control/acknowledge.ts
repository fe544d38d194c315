/**
 * Acknowledging a machine's notices. The mark is kept with each notice, so it follows an alarm through a rename or a
 * retirement, and a new notice comes without it.
 */
import { badParameter, formatTime } from "../../base/mod.ts";
import {
  type Acknowledged,
  AcknowledgeNoticesSchema,
  CONTROL_LIMITS,
  type FleetNoticeCode,
  type NoticesAcknowledged,
} from "../../contracts/mod.ts";
import { fieldError } from "../../ontology/mod.ts";
import type { ControlContext } from "./context.ts";
import { MACHINE, readMachines, toMachineNotices } from "./machines.ts";
import { parseBody, toStoredText } from "./request-bodies.ts";

// `?3` is the mark. `?4` is the notice as it was read, so that one that has arrived since is left standing.
const MARK_ALARM = `
  UPDATE control_runners SET audit_alarm = json_set(audit_alarm, '$.acknowledged', json(?3))
  WHERE ${MACHINE} AND audit_alarm = ?4`;
const MARK_IDENTITY = `UPDATE control_machines SET replaced_acknowledged = ?3 WHERE ${MACHINE} AND replaced_at = ?4`;
const MARK_REFUSAL = `
  UPDATE control_machines SET refusal = json_set(refusal, '$.acknowledged', json(?3)) WHERE ${MACHINE} AND refusal = ?4`;

/** A notice that is already acknowledged keeps its first mark. */
export async function acknowledgeNotices(
  context: ControlContext,
  body: unknown,
  actor: string,
): Promise<NoticesAcknowledged> {
  const { runner, ...sent } = parseBody(AcknowledgeNoticesSchema, body);
  const reason = toStoredText(sent.reason, CONTROL_LIMITS.noteLength).trim();
  if (!reason) throw badParameter("/reason", "Expected some text");
  const [name, time] = [[context.workspace, runner], context.now()];
  const [[listed], [machine]] = await Promise.all([
    context.sql.query<{ audit_alarm: string | null }>(`SELECT audit_alarm FROM control_runners WHERE ${MACHINE}`, name),
    readMachines(context, [runner]),
  ]);
  if (!listed) throw fieldError("not_found", "/runner", `No machine named ${runner} is in the list of runners`);
  const { identity, refused } = toMachineNotices(machine, time);
  const alarm: { acknowledged?: Acknowledged } | null = JSON.parse(listed.audit_alarm ?? "null");
  const standing = [
    { notice: alarm, code: "audit_alarm" as const, sql: MARK_ALARM, read: listed.audit_alarm },
    { notice: identity, code: identity?.kind ?? "reinstalled", sql: MARK_IDENTITY, read: machine?.replaced_at },
    { notice: refused, code: "refused" as const, sql: MARK_REFUSAL, read: machine?.refusal },
  ].filter(({ notice }) => notice && !notice.acknowledged);
  const notices: FleetNoticeCode[] = standing.map(({ code }) => code);
  const mark = JSON.stringify({ at: formatTime(time), by: actor, reason } satisfies Acknowledged);
  if (standing.length > 0) {
    await context.commit(
      standing.map(({ sql, read = null }) => ({ sql, params: [...name, mark, read] })),
      { actor, action: "runner.acknowledged", subject: runner, detail: { notices: notices.join(", "), reason } },
    );
  }
  return { runner, notices };
}
