import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { messageOf } from "../../../../base/errors.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, SearchPage } from "../../../../contracts/mod.ts";
import { apiGet } from "../data/api.ts";
import { pageUrl } from "../data/page-urls.ts";
import { navigate, withQuery } from "../data/url.ts";
import { entityTypeName } from "../objects/entity.ts";
import { Icon } from "../ui/icon.tsx";

const DEBOUNCE_MS = 100;
const MAX_RESULTS = 8;
export const SEARCH_ID = "global-search";
const LIST_ID = `${SEARCH_ID}-list`;

interface SearchResults {
  q: string;
  items: Entity[];
  note?: string;
}

/** The most recent results. A late response to an earlier query is dropped. */
function useSearchResults(q: string): SearchResults {
  const [results, setResults] = useState<SearchResults>({ q: "", items: [] });
  useEffect(() => {
    let isCurrent = true;
    async function search(): Promise<Omit<SearchResults, "q">> {
      if (!q) return { items: [] };
      try {
        const { items, next_cursor } = await apiGet<SearchPage>(
          withQuery("/ontology/search", { q, limit: MAX_RESULTS }),
        );
        if (items.length === 0) return { items, note: "No ID, alias or name matches" };
        return { items, note: next_cursor ? "There are more results. Keep typing to narrow them down" : undefined };
      } catch (error) {
        return { items: [], note: `Search failed: ${messageOf(error)}` };
      }
    }
    const timer = setTimeout(
      () => search().then((response) => isCurrent && setResults({ q, ...response })),
      q ? DEBOUNCE_MS : 0,
    );
    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [q]);
  return results;
}

export function GlobalSearch(): JSX.Element {
  const input = useRef<HTMLInputElement>(null);
  const [text, setText] = useState("");
  const [active, setActive] = useState(0);
  /** Enter waits for the results of the current text, so that a fast typist does not open an earlier result. */
  const [isEnterPending, setEnterPending] = useState(false);
  const q = text.trim();
  const results = useSearchResults(q);
  const items = q ? results.items : [];
  const activeIndex = Math.min(active, items.length - 1);

  function changeText(typed: string): void {
    setText(typed);
    setActive(0);
    setEnterPending(false);
  }

  function open({ id }: Entity): void {
    input.current?.blur();
    changeText("");
    navigate(pageUrl.object(id));
  }

  useEffect(() => {
    const chosen = items[activeIndex];
    if (isEnterPending && results.q === q && chosen) open(chosen);
  });

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) setActive((activeIndex + step + items.length) % items.length || 0);
    else if (event.key === "Enter") setEnterPending(true);
    else if (event.key !== "Escape") return;
    else if (text) changeText("");
    else input.current?.blur();
    event.preventDefault();
  }

  return (
    <search class="global-search">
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
        aria-activedescendant={activeIndex >= 0 ? `${LIST_ID}-${activeIndex}` : undefined}
        placeholder="Search"
        autocomplete="off"
        spellcheck={false}
        value={text}
        onInput={(event) => changeText(event.currentTarget.value)}
        onKeyDown={onKeyDown}
        onBlur={() => changeText("")}
      />
      {!text && <kbd>/</kbd>}
      <div class="search-results" hidden={!q}>
        <div id={LIST_ID} role="listbox" aria-label="Search results" hidden={items.length === 0}>
          {items.map((entity, index) => (
            <div
              key={entity.id}
              id={`${LIST_ID}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === activeIndex}
              onMouseMove={() => setActive(index)}
              onMouseDown={(event) => {
                event.preventDefault();
                open(entity);
              }}
            >
              <strong>{visible(entity.name)}</strong>
              <span class="muted">{entityTypeName(entity)}</span>
              <code class="muted">{visible(entity.id)}</code>
            </div>
          ))}
        </div>
        <p class="muted" role="status">
          {results.q === q || items.length > 0 ? results.note : "Searching…"}
        </p>
      </div>
    </search>
  );
}
