/** Reads the fields of hostile JSON. A refusal names the field and never quotes its value. */
import { parseTime, SecopsError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";

/** Redacted beyond the cut, so that a secret which straddles it is still seen whole. */
const REDACTED_BEYOND = 4096;

export function listAt(value: unknown, field: string, most: number): unknown[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw new SecopsError(`${field} is not a list`);
  if (value.length > most) throw new SecopsError(`${field} has more than ${most} items`);
  return value;
}

export function timeIn(value: unknown): number | undefined {
  return typeof value === "string" && value.length < 64 ? parseTime(value) : undefined;
}

export function timeAt(value: unknown, field: string): number | null {
  if (value === undefined || value === null || value === "") return null;
  const time = timeIn(value);
  if (time === undefined) throw new SecopsError(`${field} is not a time such as 2025-01-31T09:00:00Z`);
  return time;
}

/** Redacted and cut to a length. */
export function proseOf(value: unknown, length: number): string | null {
  return (typeof value === "string" && cleanText(value.slice(0, length + REDACTED_BEYOND).trim(), length)) || null;
}
