export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;
/** The start of the last day that RFC 3339 can spell. */
export const MAX_TIME = Date.UTC(9999, 11, 31);

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

/** The milliseconds in a span such as `24h`. */
export function parseDuration(typed: string): number | undefined {
  const [, amount, unit = ""] = /^(\d{1,9})([smhdw])$/.exec(typed.toLowerCase()) ?? [];
  return amount ? Number(amount) * (UNIT_MS[unit] ?? 0) : undefined;
}

export function formatTime(time: number): string {
  return new Date(time).toISOString();
}

/** A date, a clock and a zone. In a query string an unescaped `+` arrives as a space, so that starts an offset too. */
const TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(?:Z|UTC|([+-]\d\d| \d\d(?=.))(?::?(\d\d))?)?)?$/i;

/** Epoch milliseconds of a date or an ISO 8601 time. With no zone it is in UTC, whatever our own zone. */
export function parseTime(text: string): number | undefined {
  const [, date, clock = "00:00", hours = "+00", minutes = "00"] = TIME.exec(text.trim()) ?? [];
  const time = Date.parse(`${date}T${clock.replace(",", ".")}${hours.replace(" ", "+")}:${minutes}`);
  // `Date` would take the 30th of February for a day in March.
  return date && !Number.isNaN(time) && new Date(date).toISOString().startsWith(date) ? time : undefined;
}

/** The same, or an age such as `24h`. */
export function parseTimeOrAge(text: string, now: number): number | undefined {
  const age = parseDuration(text);
  return age === undefined ? parseTime(text) : now - age;
}
