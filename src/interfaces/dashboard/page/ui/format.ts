/** Formats names, numbers, durations and sizes for display. */

import { visible } from "../../../../base/text/visible.ts";
import { HOUR_MS } from "../../../../base/time.ts";

export function formatDuration(ms: number): string {
  if (ms < 1000) return `${Math.max(0, Math.round(ms))} ms`;
  if (ms < 60_000) return `${Number((ms / 1000).toFixed(1))} s`;
  return ms < HOUR_MS ? `${Number((ms / 60_000).toFixed(1))} min` : `${Number((ms / HOUR_MS).toFixed(1))} h`;
}

export function formatBytes(bytes: number): string {
  const power = [3, 2, 1].find((power) => bytes >= 1024 ** power) ?? 0;
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

/** Turns `in_progress` into `In progress`. */
export function humanize(name: string): string {
  const spaced = name.toLowerCase().replaceAll("_", " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

/** Like `visible`, but keeps line breaks and tabs. */
export function visibleLines(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/[^\n\t]+/g, visible);
}

export function formatNumber(total: number): string {
  return total.toLocaleString("en");
}

export function sumCounts(counts: Record<string, number>): number {
  return Object.values(counts).reduce((total, count) => total + count, 0);
}

/** "a, b, c and 2 more". `total` is for a list that the server has already cut short. */
export function formatNames(names: string[], max: number, total = names.length): string {
  return names.slice(0, max).map(visible).join(", ") + (total > max ? ` and ${total - max} more` : "");
}
