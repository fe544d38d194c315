/** Lists that are not tables. */
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import { visibleLines } from "./format.ts";
import { Time } from "./time.tsx";

interface TextListProps {
  items: string[];
  ordered?: boolean;
  collapsed?: boolean;
}

/** Any lines after an item's first are quoted text, such as a report, and go in a collapsible block. */
export function TextList({ items, ordered, collapsed }: TextListProps): JSX.Element {
  const List = ordered ? "ol" : "ul";
  return (
    <List class="text-list">
      {items.map((text, index) => {
        const [firstLine, ...quoted] = visibleLines(text).trimEnd().split("\n");
        return (
          <li key={index}>
            {firstLine}
            {quoted.length > 0 && (
              <details class="collapsible" open={!collapsed}>
                <summary>{counted(quoted.length, "line")}</summary>
                <pre>{quoted.join("\n")}</pre>
              </details>
            )}
          </li>
        );
      })}
    </List>
  );
}

/** A bordered list, for rows whose content does not fit into table columns. */
export function ItemList<Item>(props: {
  items: readonly Item[];
  empty?: string;
  children(item: Item): ComponentChildren;
}): JSX.Element {
  if (props.items.length === 0) return <p class="muted">{props.empty}</p>;
  return (
    <ul class="item-list">
      {props.items.map((item, index) => (
        <li key={index}>{props.children(item)}</li>
      ))}
    </ul>
  );
}

interface HistoryEntry {
  time: string;
  actor: string;
  description: string;
  note?: string | null;
}

export function HistoryList({ entries }: { entries: HistoryEntry[] }): JSX.Element {
  return (
    <ol class="history-list">
      {entries.map(({ time, actor, description, note }, index) => (
        <li key={index}>
          <strong>{visible(actor)}</strong> {visible(description)}{" "}
          <span class="muted">
            <Time at={time} />
          </span>
          {note && <p class="muted prose">{visibleLines(note)}</p>}
        </li>
      ))}
    </ol>
  );
}

const COLLAPSED_LENGTH = 5;

/** Shows the first few items, with a button that shows the rest. */
export function ExpandableList({ items }: { items: JSX.Element[] }): JSX.Element {
  const [showsAll, setShowsAll] = useState(false);
  const isLong = items.length > COLLAPSED_LENGTH + 1;
  return (
    <ul class="plain-list">
      {isLong && !showsAll ? items.slice(0, COLLAPSED_LENGTH) : items}
      {isLong && (
        <li key="more">
          <button type="button" class="link-button" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
            {showsAll ? "Show fewer" : `+ ${items.length - COLLAPSED_LENGTH} more`}
          </button>
        </li>
      )}
    </ul>
  );
}
