/** Which rows have had their time. */
import { readMeta, readNumber, type Store } from "../../../db/mod.ts";

/** Rows of one table, by their `rowid`. */
export interface Expiry {
  table: string;
  /** A condition on the row `r`, with named parameters. */
  where: string;
  params: Record<string, number>;
  /** No row after this one is looked at. */
  through?: number;
  /** Runs before the rows go, with their JSON list. */
  first?: string;
}

const isCited = (id: string): string => `EXISTS (SELECT 1 FROM evidence WHERE event_id = ${id})`;
const isSilenced = (id: string): string => `EXISTS (SELECT 1 FROM suppressed_hits WHERE event_id = ${id})`;

/** Each is a reason for an event to stay, whatever its age. */
const NEEDED = [
  // `--since` has put it off.
  "r.held OR r.time <= $deferred",
  // Its installs have not been copied out.
  `EXISTS (SELECT 1 FROM threads t JOIN sessions s ON s.id = t.session_id
     WHERE t.id = r.thread_id AND s.revision > $installs)`,
  // With all that a finding cites, evaluating again completes the same chains and counts on the same events.
  `${isCited("r.id")} OR ${isCited("r.refers_to")}`,
  // A silenced record may tell of a condition that still stands when the suppression ends.
  `r.kind = 'record' AND (${isSilenced("r.id")} OR ${isSilenced("r.refers_to")})`,
  // A chain or a count that has begun rests on it.
  "r.effects IS NOT NULL AND EXISTS (SELECT 1 FROM detector_states WHERE thread_id = r.thread_id AND instr(state, r.id))",
  // It asked for something that stays, which would otherwise seem to answer an earlier prompt.
  `r.kind = 'prompt' AND EXISTS (
     SELECT 1 FROM events e WHERE e.thread_id = r.thread_id AND e.seq > r.seq
       AND e.seq < coalesce((SELECT min(seq) FROM events WHERE thread_id = r.thread_id AND kind = 'prompt' AND seq > r.seq), 1e18)
       AND (e.seq > $through OR e.held OR ${isCited("e.id")}))`,
];

/** Of the events up to `seq`. Their marks in `seen` stay, so none is ever taken for new. */
export function expiredEvents(store: Store, seq: number): Expiry {
  const through = Math.min(seq, readNumber(store, "evaluated_seq"), readNumber(store, "replayed_seq"));
  const deferred = Number(readMeta(store, "deferred_match_at") || Number.MIN_SAFE_INTEGER);
  return {
    table: "events",
    where: NEEDED.map((reason) => `NOT (${reason})`).join(" AND "),
    params: { through, deferred, installs: readNumber(store, "installs_revision") },
    through,
    first:
      "DELETE FROM suppressed_hits WHERE event_id IN (SELECT e.id FROM json_each(?) j JOIN events e ON seq = j.value)",
  };
}

export function expiredChanges(before: number): Expiry {
  return { table: "changes", where: "r.time < $before", params: { before } };
}

export function expiredModelResults(before: number): Expiry {
  return { table: "model_results", where: "r.created_at < $before", params: { before } };
}

/** Of a collector that has taken nothing since, though findings have changed. Its checkpoint and refusals stay. */
export function expiredDeliveries(before: number): Expiry {
  const where = `r.refusal IS NULL AND r.destination IN (
    SELECT id FROM destinations WHERE delivered_at < $before AND checkpoint < (SELECT max(revision) FROM findings))`;
  return { table: "deliveries", where, params: { before } };
}
