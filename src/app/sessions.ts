/** Reading a session's timeline. */
import { INVENTORY } from "../contracts/mod.ts";
import {
  eventsAround,
  findSession,
  readFinding,
  resolveFindingId,
  type Session,
  sessionEvents,
  type TimelineEvent,
} from "../findings/mod.ts";
import type { App } from "./app.ts";

/** A finding's ID needs its prefix here, since bare hex digits may also start a session's ID. */
const FINDING_ID = /^(?:OCF-|finding:svc:)/i;

export interface Timeline {
  /** Null for a finding that belongs to no session. */
  session: Session | null;
  runtime: string;
  /** The ID of the finding that was asked for, if it came from the inventory. No agent was involved, so it has no events. */
  inventoryFinding?: string;
  events: Iterable<TimelineEvent>;
}

/** The whole timeline of the session that `typed` names or, if it names a finding, that part and `context` events each side. */
export function readTimeline({ store }: App, typed: string, context: number): Timeline {
  if (!FINDING_ID.test(typed)) {
    const session = findSession(store, typed);
    return { session, runtime: session.runtime, events: sessionEvents(store, session) };
  }
  const { id, runtime, session } = readFinding(store, resolveFindingId(store, typed));
  return {
    session: session === null ? null : findSession(store, session),
    runtime,
    inventoryFinding: runtime === INVENTORY ? id : undefined,
    events: eventsAround(store, id, context),
  };
}
