import { parseTime } from "../../../base/mod.ts";

const EPOCH = /^\d{9,19}(\.\d+)?$/;
const YEAR_10000 = 253_402_300_800_000;

/** Epoch milliseconds from an ISO time or an epoch number. A time without an offset is taken as UTC. */
export function parseTimestamp(value: unknown): number | undefined {
  const time = typeof value === "string" ? fromText(value) : typeof value === "number" ? fromEpoch(value) : Number.NaN;
  return time >= 0 && time < YEAR_10000 ? time : undefined;
}

function fromText(text: string): number {
  const isCanonical = text.length === 24 && text[10] === "T" && text[23] === "Z" && text[19] === ".";
  if (isCanonical) return Date.parse(text);
  if (EPOCH.test(text)) return fromEpoch(Number(text));
  return parseTime(text) ?? Number.NaN;
}

/**
 * Infers the unit from the size: present-day times in seconds, milliseconds, microseconds and nanoseconds do not
 * overlap.
 */
function fromEpoch(value: number): number {
  if (value < 1e11) return Math.round(value * 1000);
  if (value < 1e14) return Math.round(value);
  return Math.round(value / (value < 1e17 ? 1e3 : 1e6));
}
