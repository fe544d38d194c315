import type { JSX } from "preact";
import { messageOf } from "../../../../base/errors.ts";
import { signal } from "../data/signal.ts";
import type { Tone } from "./tags.tsx";

const TOAST_DURATION_MS = 6000;

const latest = signal<{ text: string; tone: Tone } | undefined>(undefined);

export function toast(text: string, tone: Tone = "good"): void {
  const shown = { text, tone };
  latest.set(shown);
  setTimeout(() => latest.get() === shown && latest.set(undefined), TOAST_DURATION_MS);
}

export function toastError(error: unknown): void {
  toast(messageOf(error), "critical");
}

export function Toasts(): JSX.Element {
  const shown = latest.use();
  return (
    <div class="toasts" role="status">
      {shown && <div class={`notice tone-${shown.tone}`}>{shown.text}</div>}
    </div>
  );
}
