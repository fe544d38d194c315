/** Ages are counted up step by step, and not read off the wall clock, which may jump. */
import { readMeta, readNumber, type Store } from "../../../db/mod.ts";

export const DAY_MS = 86_400_000;
const LONGEST_STEP_DAYS = 7;
/** About ten years of them. Past that the oldest merge into the next, which only makes things younger. */
const MARKS_KEPT = 4000;

/** The store on one day. */
export interface Mark {
  age: number;
  /** By the wall clock. */
  time: number;
  /** Its last event. */
  seq: number;
}

export interface Clock {
  /** The wall clock at the last step. */
  time: number;
  /** The sum of the steps. */
  age: number;
  /** Oldest first. */
  marks: Mark[];
  /** The age at which pruning last got to its end. */
  sweptAge: number;
}

export function readClock(store: Store): Clock | undefined {
  const stored = readMeta(store, "retention_clock");
  return stored ? JSON.parse(stored) : undefined;
}

/** The clock after one more step. A store that has none starts at zero, however old its events are. */
export function advanceClock(store: Store, now: number, eventDays: number | null): Clock {
  const { time, age: earlier, marks, sweptAge } = readClock(store) ?? { time: now, age: 0, marks: [], sweptAge: 0 };
  const longest = Math.min(LONGEST_STEP_DAYS, (eventDays ?? Infinity) / 4) * DAY_MS;
  const age = earlier + Math.min(Math.max(now - time, 0), longest);
  const last = marks.at(-1);
  if (!last || age - last.age >= DAY_MS) marks.push({ age, time: now, seq: readNumber(store, "event_seq") });
  return { time: now, age, marks: marks.slice(-MARKS_KEPT), sweptAge };
}

/** The latest mark that is so many days old. All that was stored before it is at least as old. */
export function markBefore(clock: Clock, days: number | null): Mark | undefined {
  if (days === null) return undefined;
  const mark = clock.marks.findLast(({ age }) => clock.age - age >= days * DAY_MS);
  // The mark may have been made while the wall clock was ahead.
  return mark && { ...mark, time: Math.min(mark.time, clock.time - days * DAY_MS) };
}
