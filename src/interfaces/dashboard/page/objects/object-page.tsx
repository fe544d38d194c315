/** The page of one ontology entity: its lineage, risk, details, timeline and evidence. */

import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { EntityView, Lineage, Risk } from "../../../../contracts/mod.ts";
import { entityPath } from "../data/api.ts";
import { useHasRole, useIsEdge } from "../data/session.ts";
import { useResource } from "../data/use-resource.ts";
import { Page, Section, TwoColumns } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { StateTag, Tag } from "../ui/tags.tsx";
import { entityTypeName, findRecordPageUrl, typeName } from "./entity.ts";
import { EntitySeverity } from "./entity-severity.tsx";
import { LineageGraph } from "./lineage/lineage-graph.tsx";
import { ObjectProperties } from "./object-properties.tsx";
import { ObjectTimeline } from "./object-timeline.tsx";
import { Contradiction, ObjectEvidence, Provenance } from "./provenance.tsx";
import { RelatedObjects } from "./related-objects.tsx";
import { RiskPanel } from "./risk-panel.tsx";

const PARENT = { label: "Objects", to: "/objects" };
/** For the requests that traverse the graph, which are expensive. */
const SLOW_REFRESH = { refreshMs: 60_000 };

function ObjectOverview({ view }: { view: EntityView }): JSX.Element {
  const { entity, contradictions } = view;
  const canSeeRisk = useHasRole("intelligence");
  const lineage = useResource<Lineage>(entityPath(entity.id, "/lineage"), SLOW_REFRESH);
  const risk = useResource<Risk>(canSeeRisk ? entityPath(entity.id, "/risk") : undefined, SLOW_REFRESH);
  const missing = [...new Set([...view.missing_context, ...(risk.data?.missing_context ?? [])])];
  const known = [entity, ...(lineage.data?.upstream ?? []), ...(lineage.data?.downstream ?? [])];
  const side = (
    <>
      <Section title="Risk">
        {canSeeRisk ? (
          <Loaded resource={risk}>{(risk) => <RiskPanel risk={risk} known={known} />}</Loaded>
        ) : (
          <Notice>You need the intelligence token to see the risk score and the suggested next step.</Notice>
        )}
      </Section>
      {missing.length > 0 && (
        <Section title="Missing context">
          <ul class="missing-context muted">
            {missing.map((text) => (
              <li key={text}>{visible(text.replace(/^[a-z_]+: /, ""))}</li>
            ))}
          </ul>
        </Section>
      )}
      <Section title="Provenance">
        <Provenance view={view} />
      </Section>
    </>
  );
  return (
    <>
      {contradictions.length > 0 && (
        <Section title="Contradictions" aside="Conflicts between sources">
          {contradictions.map((conflict) => (
            <Contradiction key={`${conflict.entity_id} ${conflict.property}`} {...conflict} />
          ))}
        </Section>
      )}
      <Section title="Lineage" aside="Upstream on the left, downstream on the right">
        <Loaded resource={lineage}>{(lineage) => <LineageGraph root={entity} lineage={lineage} />}</Loaded>
      </Section>
      <TwoColumns side={side}>
        <Section title="Details">
          <ObjectProperties entity={entity} />
        </Section>
        <Section title="Related objects" aside={view.truncated && "Lists on this page show at most 100 items"}>
          <RelatedObjects view={view} />
        </Section>
        <Section title="Timeline">
          <ObjectTimeline id={entity.id} />
        </Section>
        <Section title="Evidence">
          <ObjectEvidence evidence={view.evidence} />
        </Section>
      </TwoColumns>
    </>
  );
}

export function ObjectPage({ id }: { id: string }): JSX.Element {
  const view = useResource<EntityView>(entityPath(id));
  const isEdge = useIsEdge();
  const entity = view.data?.entity;

  const recordPage = entity && findRecordPageUrl(entity.id, isEdge);
  const subtitle = entity && (
    <>
      <Tag>{entityTypeName(entity)}</Tag>
      <EntitySeverity entity={entity} />
      {entity.freshness.state !== "fresh" && <StateTag state={entity.freshness.state} />}
      <code>{visible(entity.id)}</code>
    </>
  );
  const actions = recordPage && (
    <Link to={recordPage}>
      Open the {entity.type === "automation_run" ? "session" : typeName(entity.type).toLowerCase()}
    </Link>
  );
  return (
    <Page title={visible(entity?.name ?? id)} parent={PARENT} subtitle={subtitle} actions={actions}>
      <Loaded resource={view}>{(view) => <ObjectOverview key={view.entity.id} view={view} />}</Loaded>
    </Page>
  );
}
