/** The parts of an RFC 3339 time in UTC. */
export function dayOf(time: string): string {
  return time.slice(0, 10);
}

export function clockOf(time: string): string {
  return time.slice(11, 19);
}

export function minuteOf(time: string): string {
  return `${dayOf(time)} ${time.slice(11, 16)}`;
}

/** "2026-03-01 09:15:00 to 09:16:10 UTC". */
export function spanText(from: string, to: string): string {
  const start = `${dayOf(from)} ${clockOf(from)}`;
  const end = `${dayOf(to)} ${clockOf(to)}`;
  if (start === end) return `${start} UTC`;
  return `${start} to ${dayOf(from) === dayOf(to) ? clockOf(to) : end} UTC`;
}
