import type { ComponentChildren, JSX } from "preact";
import type { Tone } from "./tags.tsx";

export function Notice({ tone = "neutral", children }: { tone?: Tone; children: ComponentChildren }): JSX.Element {
  return (
    <div class={`notice tone-${tone}`} role="status">
      {children}
    </div>
  );
}
