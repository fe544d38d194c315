import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";

const PREVIEW_LIMIT = { lines: 6, characters: 420 };

/** Untrusted text with its line breaks kept. Long text is cut short, with a button that shows all of it. */
export function ExpandableText({ text, code }: { text: string; code?: boolean }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const lines = text.split(/\r?\n/).map(visible);
  const full = lines.join("\n");
  const preview = lines.slice(0, PREVIEW_LIMIT.lines).join("\n").slice(0, PREVIEW_LIMIT.characters);
  const isLong = preview.length < full.length;
  return (
    <div class={code ? "expandable-text mono" : "expandable-text"}>
      {isLong && !isOpen ? `${preview}…` : full}
      {isLong && (
        <button type="button" class="inline" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? "Show less" : "Show all"}
        </button>
      )}
    </div>
  );
}
