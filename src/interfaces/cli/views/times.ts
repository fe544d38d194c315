/** The parts of an RFC 3339 time in UTC. */
export function formatDay(time: string): string {
  return time.slice(0, 10);
}

export function formatClock(time: string): string {
  return time.slice(11, 19);
}

export function formatTimestamp(time: string): string {
  return `${formatDay(time)} ${formatClock(time)}`;
}

export function formatMinute(time: string): string {
  return `${formatDay(time)} ${time.slice(11, 16)}`;
}

/** "2026-03-01 09:15:00 to 09:16:10 UTC". */
export function formatTimeRange(from: string, to: string): string {
  const start = formatTimestamp(from);
  const end = formatTimestamp(to);
  if (start === end) return `${start} UTC`;
  return `${start} to ${formatDay(from) === formatDay(to) ? formatClock(to) : end} UTC`;
}
