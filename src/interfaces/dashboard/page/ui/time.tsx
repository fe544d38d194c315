import type { JSX } from "preact";
import { DAY_MS, HOUR_MS } from "../../../../base/time.ts";

const UNITS = [
  [DAY_MS, "d"],
  [HOUR_MS, "h"],
  [60_000, "min"],
] as const;

export function formatUtc(at: string | number): string {
  return `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

function formatRelativeTime(at: string | number): string {
  const age = Date.now() - new Date(at).getTime();
  if (Math.abs(age) > 30 * DAY_MS) return formatUtc(at).slice(0, 10);
  const [size, unit] = UNITS.find(([size]) => Math.abs(age) >= size) ?? [];
  if (!size) return age > -5000 ? "just now" : `in ${Math.round(-age / 1000)} s`;
  const span = `${Math.floor(Math.abs(age) / size)} ${unit}`;
  return age > 0 ? `${span} ago` : `in ${span}`;
}

export function Time({ at, exact }: { at: string | number | null | undefined; exact?: boolean }): JSX.Element {
  if (at === null || at === undefined) return <span class="muted">never</span>;
  return (
    <time dateTime={new Date(at).toISOString()} title={formatUtc(at)}>
      {exact ? formatUtc(at) : formatRelativeTime(at)}
    </time>
  );
}
