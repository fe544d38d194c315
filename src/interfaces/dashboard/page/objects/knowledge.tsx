/** How we know: events, evidence, sources, and where they disagree. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Conflict, EntityView, EvidenceReference, TimelinePage } from "../../../../contracts/mod.ts";
import { valueText } from "../../../../ontology/phrases.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { ObjectLink } from "../ui/link.tsx";
import { Tag, Time, words } from "../ui/marks.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { Pager } from "../ui/table.tsx";
import { entityPath } from "./entity.ts";
import { Some } from "./related.tsx";

export function Timeline({ id }: { id: string }): JSX.Element {
  const [{ events }] = useQuery();
  const page = useResource<TimelinePage>(withQuery(entityPath(id, "/timeline"), { limit: 10, cursor: events }));
  return (
    <Loaded from={page}>
      {({ items, next_cursor }) => (
        <>
          {items.length === 0 && <p class="muted">No events are recorded.</p>}
          <ol class="plain-list object-events">
            {items.map(({ id, time, type, summary, source }) => (
              <li key={id}>
                <p>{visible(summary || words(type))}</p>
                <small class="muted">
                  <Time at={time} exact /> · {visible(words(type.replaceAll(".", " ")))} · {visible(source)}
                </small>
              </li>
            ))}
          </ol>
          <Pager name="events" next={next_cursor} />
        </>
      )}
    </Loaded>
  );
}

export function Evidence({ evidence }: { evidence: EvidenceReference[] }): JSX.Element {
  if (evidence.length === 0) return <p class="muted">No source refers to evidence for it.</p>;
  const items = evidence.map(({ summary, locator, source, observed_at, content_hash }) => (
    <li key={`${source} ${locator}`} class="reference">
      <p>{visible(summary)}</p>
      <small class="muted">
        {visible(source)} · <Time at={observed_at} /> · <code>{visible(locator)}</code>
        {content_hash && <span title={visible(content_hash)}> · hash {visible(content_hash.slice(0, 19))}…</span>}
      </small>
    </li>
  ));
  return <Some items={items} />;
}

export function Provenance({ view: { entity, provenance } }: { view: EntityView }): JSX.Element {
  const items = provenance.map(({ entity_id, source, source_record_id, observed_at, confidence }) => (
    <li key={`${source} ${entity_id}`}>
      <strong>{visible(source)}</strong>{" "}
      <span class="muted">
        observed it <Time at={observed_at} />, with confidence {Math.round(confidence * 100)}%
      </span>
      {source_record_id && <p class="mono muted">{visible(source_record_id)}</p>}
      {entity_id !== entity.id && (
        <p class="muted">
          Merged from <ObjectLink id={entity_id} />
        </p>
      )}
    </li>
  ));
  return <Some items={items} />;
}

export function Contradiction({ property, claims, resolved_to }: Conflict): JSX.Element {
  return (
    <Notice tone="medium">
      <strong>Sources disagree on {visible(words(property).toLowerCase())}.</strong>
      {claims.map(({ source, value }) => (
        <p key={source}>
          {visible(source)} says <code>{valueText(value)}</code> {source === resolved_to && <Tag>Chosen</Tag>}
        </p>
      ))}
    </Notice>
  );
}
