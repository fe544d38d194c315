/** What the pages of Work and Research share. */
import type { ComponentChildren, JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import { count, Time } from "../ui/marks.tsx";

export interface Listed<Item> {
  items: Item[];
  next_cursor: string | null;
}

/** As `visible`, but line breaks and tabs stay what they are. */
export function visibleLines(text: string): string {
  return text.replace(/\r\n/g, "\n").replace(/[^\n\t]+/g, visible);
}

/** What follows a sentence's first line is a text that it quotes, such as a report. */
export function Sentences({ of, ordered, folded }: { of: string[]; ordered?: boolean; folded?: boolean }): JSX.Element {
  const List = ordered ? "ol" : "ul";
  return (
    <List class="sentences">
      {of.map((sentence, index) => {
        const [lead, ...quoted] = visibleLines(sentence).trimEnd().split("\n");
        return (
          <li key={index}>
            {lead}
            {quoted.length > 0 && (
              <details class="fold" open={!folded}>
                <summary>{count(quoted.length, "line")}</summary>
                <pre>{quoted.join("\n")}</pre>
              </details>
            )}
          </li>
        );
      })}
    </List>
  );
}

/** Rows that are too free in form for a table. */
export function Entries<Item>(props: {
  of: readonly Item[];
  empty?: string;
  children(item: Item): ComponentChildren;
}): JSX.Element {
  if (props.of.length === 0) return <p class="muted">{props.empty}</p>;
  return (
    <ul class="entries">
      {props.of.map((item, index) => (
        <li key={index}>{props.children(item)}</li>
      ))}
    </ul>
  );
}

export interface Deed {
  time: string;
  actor: string;
  did: string;
  note?: string | null;
}

export function Deeds({ deeds }: { deeds: Deed[] }): JSX.Element {
  return (
    <ol class="deeds">
      {deeds.map(({ time, actor, did, note }, index) => (
        <li key={index}>
          <strong>{visible(actor)}</strong> {visible(did)}{" "}
          <span class="muted">
            <Time at={time} />
          </span>
          {note && <p class="muted prose">{visibleLines(note)}</p>}
        </li>
      ))}
    </ol>
  );
}
