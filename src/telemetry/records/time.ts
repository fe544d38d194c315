const ISO_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?)?$/i;
const EPOCH = /^\d{9,19}(\.\d+)?$/;
const YEAR_10000 = 253_402_300_800_000;

/** Epoch milliseconds from an ISO time or an epoch number. A time without an offset is UTC, whatever our own zone. */
export function timeOf(value: unknown): number | undefined {
  const time = typeof value === "string" ? fromText(value) : typeof value === "number" ? fromEpoch(value) : Number.NaN;
  return time >= 0 && time < YEAR_10000 ? time : undefined;
}

function fromText(text: string): number {
  const isCanonical = text.length === 24 && text[10] === "T" && text[23] === "Z" && text[19] === ".";
  if (isCanonical) return Date.parse(text);
  if (EPOCH.test(text)) return fromEpoch(Number(text));
  const [, date, clock = "00:00", zone = "Z"] = ISO_TIME.exec(text.trim()) ?? [];
  if (date === undefined) return Number.NaN;
  const offset = /^[+-]/.test(zone) ? `${zone.slice(0, 3)}:${zone.length > 3 ? zone.slice(-2) : "00"}` : "Z";
  return Date.parse(`${date}T${clock.replace(",", ".")}${offset}`);
}

/** The unit follows from the size: seconds, milliseconds, microseconds and nanoseconds of our era do not overlap. */
function fromEpoch(value: number): number {
  if (value < 1e11) return Math.round(value * 1000);
  if (value < 1e14) return Math.round(value);
  return Math.round(value / (value < 1e17 ? 1e3 : 1e6));
}
