import type { JSX } from "preact";
import { signal } from "../data/signal.ts";
import type { Tone } from "./marks.tsx";

const SHOWN_MS = 6000;

const latest = signal<{ text: string; tone: Tone } | undefined>(undefined);

export function toast(text: string, tone: Tone = "good"): void {
  const shown = { text, tone };
  latest.set(shown);
  setTimeout(() => latest.get() === shown && latest.set(undefined), SHOWN_MS);
}

export function Toasts(): JSX.Element {
  const shown = latest.use();
  return (
    <div class="toasts" role="status">
      {shown && <div class={`notice tone-${shown.tone}`}>{shown.text}</div>}
    </div>
  );
}
