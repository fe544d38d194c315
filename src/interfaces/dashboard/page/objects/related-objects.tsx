import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { EntityView } from "../../../../contracts/mod.ts";
import { describeRelationship } from "../../../../ontology/phrases.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { humanize } from "../ui/format.ts";
import { ObjectLink } from "../ui/link.tsx";
import { ExpandableList } from "../ui/lists.tsx";
import { Tag } from "../ui/tags.tsx";
import { entityTypeName } from "./entity.ts";
import { bySeverity, EntitySeverity } from "./entity-severity.tsx";

function renderRow({ entity, relationship }: EntityView["related"][number], phrase: string): JSX.Element {
  return (
    <li key={relationship.id} class="related-row">
      <ObjectLink id={entity.id} name={visible(entity.name)} />
      {relationship.freshness.state === "expired" && <Tag>Ended</Tag>}
      <EntitySeverity entity={entity} />
      {entityTypeName(entity) !== humanize(phrase) && <span class="muted">{entityTypeName(entity)}</span>}
    </li>
  );
}

export function RelatedObjects({ view: { entity, related } }: { view: EntityView }): JSX.Element {
  if (related.length === 0) return <EmptyState title="No related objects" />;
  const sorted = related.toSorted((a, b) => bySeverity(a.entity, b.entity));
  const groups = Map.groupBy(sorted, ({ relationship }) => describeRelationship(relationship, entity.id));
  return (
    <dl class="related">
      {[...groups].map(([phrase, group]) => (
        <div key={phrase}>
          <dt class="muted">{humanize(phrase).replace("?", " (uncertain)")}</dt>
          <dd>
            <ExpandableList items={group.map((link) => renderRow(link, phrase))} />
          </dd>
        </div>
      ))}
    </dl>
  );
}
