/** Reads the fields of untrusted JSON. An error names the field and never quotes its value. */
import { parseTime, SecopsError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";

/** How far past the length limit text is redacted, so that a secret which spans the limit is still recognised. */
const REDACTION_MARGIN = 4096;

export function listField(value: unknown, field: string, maxItems: number): unknown[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw new SecopsError(`${field} is not a list`);
  if (value.length > maxItems) throw new SecopsError(`${field} has more than ${maxItems} items`);
  return value;
}

export function optionalTime(value: unknown): number | undefined {
  return typeof value === "string" && value.length < 64 ? parseTime(value) : undefined;
}

export function timeField(value: unknown, field: string): number | null {
  if (value === undefined || value === null || value === "") return null;
  const time = optionalTime(value);
  if (time === undefined) throw new SecopsError(`${field} is not a time such as 2025-01-31T09:00:00Z`);
  return time;
}

/** The text, redacted and shortened to `length`. Null if it is empty or not text. */
export function cleanProse(value: unknown, length: number): string | null {
  return (typeof value === "string" && cleanText(value.slice(0, length + REDACTION_MARGIN).trim(), length)) || null;
}
