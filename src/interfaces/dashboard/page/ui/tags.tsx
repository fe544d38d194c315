/** Coloured labels for states and severities. */
import type { ComponentChildren, JSX } from "preact";
import { humanize } from "./format.ts";

export type Tone = "critical" | "high" | "medium" | "low" | "good" | "accent" | "neutral";

const STATES_BY_TONE: Partial<Record<Tone, string>> = {
  critical: "failed silent expired true_positive confirmed unavailable set_aside",
  medium: "degraded recovered stale pending proposed waiting accepted_risk",
  good: "succeeded executed fresh done ok supported",
  accent: "open new running in_progress investigating approved",
};
const TONES = new Map(
  Object.entries(STATES_BY_TONE).flatMap(([tone, list]) => list.split(" ").map((state) => [state, tone as Tone])),
);

export function Tag({ tone = "neutral", children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`tag tone-${tone}`}>{children}</span>;
}

/** The state or status of any kind of record, in that state's colour. */
export function StateTag({ state }: { state: string }): JSX.Element {
  return <Tag tone={TONES.get(state)}>{state === "silent" ? "Not reporting" : humanize(state)}</Tag>;
}

export function severityTone(severity: string): Tone {
  return (["critical", "high", "medium", "low"] as const).find((tone) => tone === severity.toLowerCase()) ?? "neutral";
}

export function SeverityLabel({ severity }: { severity: string }): JSX.Element {
  return <span class={`severity tone-${severityTone(severity)}`}>{humanize(severity)}</span>;
}
