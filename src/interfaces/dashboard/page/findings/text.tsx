import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";

const FOLD = { lines: 6, characters: 420 };

/** Text from telemetry or a person, with its line breaks, and folded when it is long. */
export function Folded({ text, code }: { text: string; code?: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const lines = text.split(/\r?\n/).map(visible);
  const whole = lines.join("\n");
  const start = lines.slice(0, FOLD.lines).join("\n").slice(0, FOLD.characters);
  const isLong = start.length < whole.length;
  return (
    <div class={code ? "folded mono" : "folded"}>
      {isLong && !isOpen ? `${start}…` : whole}
      {isLong && (
        <button type="button" class="inline" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
