import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { visible } from "../../../../base/text/visible.ts";
import type { EntityView } from "../../../../contracts/mod.ts";
import { phraseOf } from "../../../../ontology/phrases.ts";
import { ObjectLink } from "../ui/link.tsx";
import { Severity, Tag, words } from "../ui/marks.tsx";
import { Empty } from "../ui/states.tsx";
import { bySeverity, severityOf, typeName } from "./entity.ts";

const SHOWN = 5;

/** The first few of a list, and a button for the rest. */
export function Some({ items }: { items: JSX.Element[] }): JSX.Element {
  const [all, setAll] = useState(false);
  const isLong = items.length > SHOWN + 1;
  return (
    <ul class="plain-list">
      {isLong && !all ? items.slice(0, SHOWN) : items}
      {isLong && (
        <li key="more">
          <button type="button" class="more" aria-expanded={all} onClick={() => setAll(!all)}>
            {all ? "Show fewer" : `+ ${items.length - SHOWN} more`}
          </button>
        </li>
      )}
    </ul>
  );
}

function rowOf({ entity, relationship }: EntityView["related"][number], phrase: string): JSX.Element {
  const severity = severityOf(entity);
  return (
    <li key={relationship.id} class="related-row">
      <ObjectLink id={entity.id} name={visible(entity.name)} />
      {relationship.freshness.state === "expired" && <Tag>Ended</Tag>}
      {severity && <Severity of={severity} />}
      {typeName(entity.type) !== words(phrase) && <span class="muted">{typeName(entity.type)}</span>}
    </li>
  );
}

export function Related({ view: { entity, related } }: { view: EntityView }): JSX.Element {
  if (related.length === 0) return <Empty title="Nothing is joined to it" />;
  const sorted = related.toSorted((a, b) => bySeverity(a.entity, b.entity));
  const groups = Map.groupBy(sorted, ({ relationship }) => phraseOf(relationship, entity.id));
  return (
    <dl class="related">
      {[...groups].map(([phrase, group]) => (
        <div key={phrase}>
          <dt class="muted">{words(phrase).replace("?", " (uncertain)")}</dt>
          <dd>
            <Some items={group.map((link) => rowOf(link, phrase))} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
