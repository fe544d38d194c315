/**
 * The retention clock. It measures age by adding up the time between runs, with a limit on each step, so that a jump of
 * the system clock cannot expire everything at once. It is stored as JSON under the meta key `retention_clock`.
 */
import { readMeta, readNumber, type Store } from "../../../db/mod.ts";
import { DAY_MS } from "../../base/mod.ts";

const MAX_STEP_DAYS = 7;
/**
 * About ten years of marks. When the oldest is dropped, its records count from the next mark, and so only look younger.
 */
const MAX_MARKS = 4000;

/** A note of how far the store had got on one day. */
export interface DayMark {
  age: number;
  /** The system time when the mark was made. */
  time: number;
  /** The sequence number of the last event stored by then. */
  seq: number;
}

export interface RetentionClock {
  /** The system time at the last step. */
  time: number;
  /** The sum of all steps, in milliseconds. */
  age: number;
  /** Oldest first. */
  marks: DayMark[];
  /** The `age` at which pruning last ran to completion. */
  sweptAge: number;
}

export function readClock(store: Store): RetentionClock | undefined {
  const stored = readMeta(store, "retention_clock");
  return stored ? JSON.parse(stored) : undefined;
}

/** The clock after one more step. A store without a clock starts at zero, however old its events are. */
export function advanceClock(store: Store, now: number, eventDays: number | null): RetentionClock {
  const { time, age: earlier, marks, sweptAge } = readClock(store) ?? { time: now, age: 0, marks: [], sweptAge: 0 };
  const maxStep = Math.min(MAX_STEP_DAYS, (eventDays ?? Infinity) / 4) * DAY_MS;
  const age = earlier + Math.min(Math.max(now - time, 0), maxStep);
  const last = marks.at(-1);
  if (!last || age - last.age >= DAY_MS) marks.push({ age, time: now, seq: readNumber(store, "event_seq") });
  return { time: now, age, marks: marks.slice(-MAX_MARKS), sweptAge };
}

/** The latest mark that is at least `days` old. Everything stored before that mark is at least as old. */
export function findMarkOlderThan(clock: RetentionClock, days: number | null): DayMark | undefined {
  if (days === null) return undefined;
  const mark = clock.marks.findLast(({ age }) => clock.age - age >= days * DAY_MS);
  // The mark may have been made while the system clock was set too far ahead.
  return mark && { ...mark, time: Math.min(mark.time, clock.time - days * DAY_MS) };
}
