/** The dialog that `?` opens, which lists every keyboard shortcut. */

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { SECTIONS } from "../../sections.ts";
import { signal } from "../data/signal.ts";
import { DISPOSITION_KEYS, STATUS_KEYS } from "../findings/triage/keyboard-shortcuts.ts";
import { humanize } from "../ui/format.ts";

const SHORTCUT_GROUPS: Record<string, [keys: string, meaning: string][]> = {
  Anywhere: [
    ["/", "Search"],
    ["?", "Show these shortcuts"],
    ...SECTIONS.map(({ name, key }): [string, string] => [`g ${key}`, `Go to ${humanize(name)}`]),
  ],
  Findings: [
    ["j k", "Next or previous finding"],
    ["x", "Select or deselect"],
    ...Object.entries({ ...STATUS_KEYS, ...DISPOSITION_KEYS }).map(([name, key]): [string, string] => [
      key,
      `Mark as ${humanize(name).toLowerCase()}`,
    ]),
    ["z", "Undo the last change"],
  ],
};

export const isShortcutsDialogOpen = signal(false);

export function ShortcutsDialog(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class="shortcuts-dialog"
      aria-label="Keyboard shortcuts"
      onClose={() => isShortcutsDialogOpen.set(false)}
    >
      <div class="section-head">
        <h2>Keyboard shortcuts</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      <div class="shortcut-groups">
        {Object.entries(SHORTCUT_GROUPS).map(([title, keys]) => (
          <section key={title}>
            <h3 class="muted">{title}</h3>
            {keys.map(([names, meaning]) => (
              <p key={names}>
                <span>{meaning}</span>
                {names.split(" ").map((name) => (
                  <kbd key={name}>{name}</kbd>
                ))}
              </p>
            ))}
          </section>
        ))}
      </div>
    </dialog>
  );
}
