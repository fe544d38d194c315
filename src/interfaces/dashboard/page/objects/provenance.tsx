/** Where an object's data came from: its evidence, its sources, and any conflicts between them. */

import type { JSX } from "preact";
import { shorten } from "../../../../base/text/shorten.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Conflict, EntityView, EvidenceReference } from "../../../../contracts/mod.ts";
import { valueText } from "../../../../ontology/phrases.ts";
import { humanize } from "../ui/format.ts";
import { ObjectLink } from "../ui/link.tsx";
import { ExpandableList } from "../ui/lists.tsx";
import { Notice } from "../ui/notice.tsx";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";

export function ObjectEvidence({ evidence }: { evidence: EvidenceReference[] }): JSX.Element {
  if (evidence.length === 0) return <p class="muted">It has no evidence reference of its own.</p>;
  const items = evidence.map(({ summary, locator, source, observed_at, content_hash }) => (
    <li key={`${source} ${locator}`} class="evidence-reference">
      <p>{visible(summary)}</p>
      <small class="muted">
        {visible(source)} · <Time at={observed_at} /> · <code>{visible(locator)}</code>
        {content_hash && <span title={visible(content_hash)}> · hash {visible(shorten(content_hash, 20))}</span>}
      </small>
    </li>
  ));
  return <ExpandableList items={items} />;
}

export function Provenance({ view: { entity, provenance } }: { view: EntityView }): JSX.Element {
  const items = provenance.map(({ entity_id, source, source_record_id, observed_at, confidence }) => (
    <li key={`${source} ${entity_id}`}>
      <strong>{visible(source)}</strong>{" "}
      <span class="muted">
        reported this object <Time at={observed_at} />, with confidence {Math.round(confidence * 100)}%
      </span>
      {source_record_id && <p class="mono muted">{visible(source_record_id)}</p>}
      {entity_id !== entity.id && (
        <p class="muted">
          Merged from <ObjectLink id={entity_id} />
        </p>
      )}
    </li>
  ));
  return <ExpandableList items={items} />;
}

export function Contradiction({ property, claims, resolved_to }: Conflict): JSX.Element {
  return (
    <Notice tone="medium">
      <strong>Sources disagree on {visible(humanize(property).toLowerCase())}.</strong>
      {claims.map(({ source, value }) => (
        <p key={source}>
          {visible(source)} says <code>{valueText(value)}</code> {source === resolved_to && <Tag>Chosen</Tag>}
        </p>
      ))}
    </Notice>
  );
}
