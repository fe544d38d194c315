export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: HOUR_MS, d: DAY_MS, w: 7 * DAY_MS };

/** The milliseconds in a span such as `24h`. */
export function spanOf(typed: string): number | undefined {
  const [, amount, unit = ""] = /^(\d{1,9})([smhdw])$/.exec(typed.toLowerCase()) ?? [];
  return amount ? Number(amount) * (UNIT_MS[unit] ?? 0) : undefined;
}

/** Epoch milliseconds of a text that fits `form`, whose groups are a date, a clock and a zone. With no zone it is UTC. */
export function momentOf(typed: string, form: RegExp): number | undefined {
  const [, date, clock = "00:00", zone = "Z"] = form.exec(typed.toUpperCase()) ?? [];
  // In a query string an unescaped `+` arrives as a space.
  const time = Date.parse(`${date}T${clock}${zone.replace(" ", "+")}`);
  // `Date` would take the 30th of February for a day in March.
  return date && !Number.isNaN(time) && new Date(date).toISOString().startsWith(date) ? time : undefined;
}

export function formatTime(time: number): string {
  return new Date(time).toISOString();
}

const TYPED_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+ -]\d\d:\d\d)?)?$/;

/** A query's time, date or age, as epoch milliseconds. A query turns `+` into a space, so either starts an offset. */
export function momentOrAgeOf(typed: string, now: number): number | undefined {
  const age = spanOf(typed);
  return age === undefined ? momentOf(typed, TYPED_TIME) : now - age;
}
