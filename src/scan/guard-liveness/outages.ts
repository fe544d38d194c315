/** Groups signs into outages, each of which is reported once. */
import { counted, DAY_MS } from "../../base/mod.ts";
import type { RecordEvent } from "../../contracts/mod.ts";
import { hashName, type JudgedCallRecord } from "../../runtimes/mod.ts";
import type { Sign } from "./signs.ts";
import type { Outage } from "./state.ts";

const MAX_SESSIONS = 32;
/** Without a record of judged calls, only time can end an outage. */
const UNRECORDED_GAP_MS = 7 * DAY_MS;

export interface OutageContext {
  runtime: string;
  record: JudgedCallRecord;
  /** When the guard was installed or repaired, if that is recorded. */
  installedAt?: number;
}

/** Returns the latest outage after these signs, and a record for each outage that they start. */
export function addSigns(
  previous: Outage | undefined,
  signs: Sign[],
  context: OutageContext,
): { outage: Outage | undefined; events: RecordEvent[] } {
  let outage = previous && structuredClone(previous);
  const started: [Sign, Outage][] = [];
  // A session is compared again whenever it grows, which gives its earlier signs again.
  const fresh = signs.filter(({ time }) => time > (previous?.to ?? -1)).sort((a, b) => a.time - b.time);
  for (const sign of fresh) {
    const { session, time, error } = sign;
    if (!outage || !continues(outage, sign, context)) {
      outage = { from: time, to: time, calls: 0, sessions: outage?.sessions ?? [] };
      started.push([sign, outage]);
    }
    outage.to = time;
    if (error === undefined) outage.calls++;
    else outage.error = error;
    outage.sessions = [
      ...outage.sessions.filter(([name]) => name !== session).slice(1 - MAX_SESSIONS),
      [session, time],
    ];
  }
  return { outage, events: started.map(([first, whole]) => toEvent(context.runtime, first, whole)) };
}

function continues({ to, sessions }: Outage, { session, time }: Sign, { record, installedAt }: OutageContext): boolean {
  if (installedAt === undefined ? time - to > UNRECORDED_GAP_MS : to < installedAt) return false;
  if (!record.hasBetween(to, time)) return true;
  // One session may go without the guard while others have it.
  const last = sessions.find(([name]) => name === session)?.[1];
  return last !== undefined && !record.hasBetween(last, time, hashName(session));
}

export function describeOutage({ calls, error }: Outage): string {
  const ran = calls > 0 ? [`${counted(calls, "call")} ran unjudged`] : [];
  return [...(error === undefined ? [] : [`its hook failed (${error})`]), ...ran].join(", and ");
}

function toEvent(runtime: string, { id, session, time, locator }: Sign, outage: Outage): RecordEvent {
  const notice = outage.error === undefined ? "guard-silent" : "guard-failing";
  // A thread of its own keeps it out of any other finding.
  const key = `guard-outage ${id}`;
  return {
    kind: "record",
    session: { runtime, id: null, thread: key },
    key,
    time,
    locator,
    tool: notice,
    text: `Starting in session ${session}, the guard was not judging: ${describeOutage(outage)}`,
    actions: [{ type: "notice", notice, target: runtime, value: outage.error }],
  };
}
