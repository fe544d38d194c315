import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, SearchPage } from "../../../../contracts/mod.ts";
import { navigate, pageOf, withQuery } from "../data/location.ts";
import { read } from "../data/request.ts";
import { words } from "../ui/marks.tsx";
import { Icon } from "./icon.tsx";
import { SEARCH_ID } from "./keys.tsx";

const PAUSE_MS = 100;
const SHOWN = 8;
const LIST_ID = `${SEARCH_ID}-list`;

interface Found {
  q: string;
  items: Entity[];
  note?: string;
}

/** The answer to the latest text that has one. A late answer to an earlier text is dropped. */
function useFound(q: string): Found {
  const [found, setFound] = useState<Found>({ q: "", items: [] });
  useEffect(() => {
    let isWanted = true;
    async function ask(): Promise<Omit<Found, "q">> {
      if (!q) return { items: [] };
      try {
        const { items, next_cursor } = await read<SearchPage>(withQuery("/ontology/search", { q, limit: SHOWN }));
        if (items.length === 0) return { items, note: "No ID, alias or name has this in it" };
        return { items, note: next_cursor ? "There are more: keep typing" : undefined };
      } catch (error) {
        return { items: [], note: `Cannot search: ${(error as Error).message}` };
      }
    }
    const timer = setTimeout(() => ask().then((answer) => isWanted && setFound({ q, ...answer })), q ? PAUSE_MS : 0);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [q]);
  return found;
}

export function Search(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  /** Enter waits for the answer to what was typed, so that a quick typist does not open an earlier hit. */
  const [entered, setEntered] = useState(false);
  const q = text.trim();
  const found = useFound(q);
  const items = q ? found.items : [];
  const at = Math.min(active, items.length - 1);

  function type(typed: string): void {
    setText(typed);
    setActive(0);
    setEntered(false);
  }

  function open({ id }: Entity): void {
    input.current?.blur();
    type("");
    navigate(pageOf.object(id));
  }

  useEffect(() => {
    const chosen = items[at];
    if (entered && found.q === q && chosen) open(chosen);
  });

  function press(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) setActive((at + step + items.length) % items.length || 0);
    else if (event.key === "Enter") setEntered(true);
    else if (event.key !== "Escape") return;
    else if (text) type("");
    else input.current?.blur();
    event.preventDefault();
  }

  return (
    <search class="shell-search">
      <Icon name="search" />
      <input
        ref={input}
        id={SEARCH_ID}
        type="text"
        role="combobox"
        aria-label="Search IDs, aliases and names"
        aria-autocomplete="list"
        aria-controls={LIST_ID}
        aria-expanded={items.length > 0}
        aria-activedescendant={at >= 0 ? `${LIST_ID}-${at}` : undefined}
        placeholder="Search"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => type(event.currentTarget.value)}
        onKeyDown={press}
        onBlur={() => type("")}
      />
      {!text && <kbd>/</kbd>}
      <div class="shell-found" hidden={!q}>
        <div id={LIST_ID} role="listbox" aria-label="Matches" hidden={items.length === 0}>
          {items.map((entity, index) => (
            <div
              key={entity.id}
              id={`${LIST_ID}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === at}
              onMouseMove={() => setActive(index)}
              onMouseDown={(event) => {
                event.preventDefault();
                open(entity);
              }}
            >
              <strong>{visible(entity.name)}</strong>
              <span class="muted">{words(entity.type)}</span>
              <code class="muted">{visible(entity.id)}</code>
            </div>
          ))}
        </div>
        <p class="muted" role="status">
          {found.q === q || items.length > 0 ? found.note : "Searching…"}
        </p>
      </div>
    </search>
  );
}
