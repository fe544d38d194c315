/** The keys that work everywhere, and the sheet that lists them all. */
import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { navigate } from "../data/location.ts";
import { signal } from "../data/signal.ts";
import { DISPOSITION_KEYS, STATUS_KEYS } from "../findings/terms.ts";
import { words } from "../ui/marks.tsx";

const CHORD_MS = 1500;

export const SEARCH_ID = "shell-search";
export const SURFACES = [
  { name: "findings", path: "/findings", key: "f" },
  { name: "objects", path: "/objects", key: "o" },
  { name: "assets", path: "/assets", key: "a" },
  { name: "work", path: "/work", key: "w" },
  { name: "research", path: "/research", key: "r" },
  { name: "automation", path: "/automation", key: "u" },
  { name: "system", path: "/system", key: "s" },
] as const;

const SHEET: Record<string, [keys: string, meaning: string][]> = {
  Anywhere: [
    ["/", "Search"],
    ["?", "These keys"],
    ...SURFACES.map(({ name, key }): [string, string] => [`g ${key}`, words(name)]),
  ],
  Findings: [
    ["j k", "Next, previous"],
    ["x", "Select"],
    ...Object.entries({ ...STATUS_KEYS, ...DISPOSITION_KEYS }).map(([name, key]): [string, string] => [
      key,
      words(name),
    ]),
    ["z", "Undo"],
  ],
};

export const keysAreShown = signal(false);

function isTaken({ target, ctrlKey, metaKey, altKey }: KeyboardEvent): boolean {
  const typing = "input:not([type=checkbox]), textarea, select, dialog";
  return ctrlKey || metaKey || altKey || (target instanceof Element && target.closest(typing) !== null);
}

function listen(): () => void {
  let chordEnds = 0;
  function press(event: KeyboardEvent): void {
    if (isTaken(event)) return;
    const isChord = Date.now() < chordEnds;
    const surface = isChord && SURFACES.find(({ key }) => key === event.key);
    chordEnds = event.key === "g" ? Date.now() + CHORD_MS : 0;
    if (event.key === "/") document.getElementById(SEARCH_ID)?.focus();
    else if (event.key === "?") keysAreShown.set(true);
    else if (surface) navigate(surface.path);
    else if (!isChord || event.key.length > 1) return;
    event.preventDefault();
    event.stopPropagation();
  }
  // Before the views, so that the letter after `g` never triages a finding.
  addEventListener("keydown", press, true);
  return () => removeEventListener("keydown", press, true);
}

export function Keys(): JSX.Element | null {
  useLayoutEffect(listen, []);
  return keysAreShown.use() ? <Sheet /> : null;
}

function Sheet(): JSX.Element {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} class="shell-keys" aria-label="Keys" onClose={() => keysAreShown.set(false)}>
      <div class="section-head">
        <h2>Keys</h2>
        <button type="button" onClick={() => dialog.current?.close()}>
          Close
        </button>
      </div>
      <div class="shell-key-groups">
        {Object.entries(SHEET).map(([title, keys]) => (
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
