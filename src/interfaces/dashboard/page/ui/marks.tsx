/** The small things that a row is read by. */
import type { ComponentChildren, JSX } from "preact";

export type Tone = "critical" | "high" | "medium" | "low" | "good" | "accent" | "quiet";

const WORDS_BY_TONE: Partial<Record<Tone, string>> = {
  critical: "failed silent expired true_positive confirmed unavailable set_aside",
  medium: "degraded recovered stale pending proposed waiting accepted_risk",
  good: "succeeded executed fresh done ok supported",
  accent: "open new running in_progress investigating approved",
};
const TONES = new Map(
  Object.entries(WORDS_BY_TONE).flatMap(([tone, list]) => list.split(" ").map((word) => [word, tone as Tone])),
);
const UNITS = [
  [86_400, "d"],
  [3600, "h"],
  [60, "min"],
] as const;

/** `in_progress` as `In progress`. */
export function words(name: string): string {
  const spaced = name.toLowerCase().replaceAll("_", " ");
  return spaced.charAt(0).toUpperCase() + spaced.slice(1);
}

export function count(total: number, noun: string, plural = `${noun}s`): string {
  return `${total.toLocaleString("en")} ${total === 1 ? noun : plural}`;
}

export function Tag({ tone = "quiet", children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`tag tone-${tone}`}>{children}</span>;
}

/** A state of any record, in its usual colour. */
export function State({ of }: { of: string }): JSX.Element {
  return <Tag tone={TONES.get(of)}>{words(of)}</Tag>;
}

export function severityTone(severity: string): Tone {
  return (["critical", "high", "medium", "low"] as const).find((tone) => tone === severity.toLowerCase()) ?? "quiet";
}

export function Severity({ of }: { of: string }): JSX.Element {
  return <span class={`severity tone-${severityTone(of)}`}>{words(of)}</span>;
}

export function exactTime(at: string | number): string {
  return `${new Date(at).toISOString().slice(0, 19).replace("T", " ")} UTC`;
}

function relativeTime(at: string | number): string {
  const seconds = (Date.now() - new Date(at).getTime()) / 1000;
  if (Math.abs(seconds) > 30 * 86_400) return exactTime(at).slice(0, 10);
  const [size, unit] = UNITS.find(([size]) => Math.abs(seconds) >= size) ?? [];
  if (!size) return seconds > -5 ? "just now" : `in ${Math.round(-seconds)} s`;
  const span = `${Math.floor(Math.abs(seconds) / size)} ${unit}`;
  return seconds > 0 ? `${span} ago` : `in ${span}`;
}

export function Time({ at, exact }: { at: string | number | null | undefined; exact?: boolean }): JSX.Element {
  if (at === null || at === undefined) return <span class="muted">never</span>;
  return (
    <time dateTime={new Date(at).toISOString()} title={exactTime(at)}>
      {exact ? exactTime(at) : relativeTime(at)}
    </time>
  );
}
