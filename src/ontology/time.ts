const RFC_3339 = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d{1,12})?)?)(Z|[+ -]\d\d:?\d\d)?)?$/i;

/** Epoch milliseconds of an RFC 3339 time or a date, in UTC where it names no zone; undefined for anything else. */
export function parseTime(text: string): number | undefined {
  const [, date, clock = "00:00", zone = "Z"] = RFC_3339.exec(text) ?? [];
  // In a query string an unescaped `+` arrives as a space.
  const time = Date.parse(`${date}T${clock}${zone.toUpperCase().replace(" ", "+")}`);
  // `Date` rolls 30 February over into March.
  const exists = !Number.isNaN(time) && new Date(`${date}T00:00Z`).toISOString().startsWith(date ?? "");
  return exists ? time : undefined;
}

export function formatTime(time: number): string {
  return new Date(time).toISOString();
}
