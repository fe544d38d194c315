/** The operating picture of one entity. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity, EntityView, Lineage, Risk } from "../../../../contracts/mod.ts";
import { valueText } from "../../../../ontology/phrases.ts";
import { useResource } from "../data/resource.ts";
import { useCan, useIsEdge } from "../data/session.ts";
import { Facts, Page, Section, Split } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { Severity, State, Tag, Time, words } from "../ui/marks.tsx";
import { Loaded, Notice } from "../ui/states.tsx";
import { entityPath, ownPageOf, severityOf, typeName } from "./entity.ts";
import { LineageGraph } from "./graph.tsx";
import { Contradiction, Evidence, Provenance, Timeline } from "./knowledge.tsx";
import { Related } from "./related.tsx";
import { RiskPanel } from "./risk.tsx";

const PARENT = { label: "Objects", to: "/objects" };
/** For the reads that walk the graph. */
const SELDOM = { refreshMs: 60_000 };
const STATES = ["status", "disposition", "state"];
const WORDED = ["outcome", "attack_types", "criticality", "exposure", "kind"];

function propertyOf(name: string, value: unknown): JSX.Element | string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (WORDED.includes(name)) return words(valueText(value));
  if (typeof value !== "string") return value === null ? "" : valueText(value);
  if (name === "severity") return <Severity of={visible(value)} />;
  if (STATES.includes(name)) return <State of={visible(value)} />;
  return /^pkg(?:ver)?:/.test(value) ? <ObjectLink id={value} /> : visible(value);
}

function Detail({ entity }: { entity: Entity }): JSX.Element {
  const { properties, aliases, valid_from, valid_to } = entity;
  const own = Object.entries(properties).map(([name, value]) => [visible(words(name)), propertyOf(name, value)]);
  // Two lists, so that no property can pass itself off as one of the record's own times.
  return (
    <>
      {own.length > 0 && <Facts facts={Object.fromEntries(own)} />}
      <Facts
        facts={{
          Aliases:
            aliases.length > 0 &&
            aliases.map((alias) => (
              <p key={alias} class="mono">
                {visible(alias)}
              </p>
            )),
          Freshness: <State of={entity.freshness.state} />,
          "First seen": <Time at={entity.first_seen} exact />,
          "Last seen": <Time at={entity.last_seen} exact />,
          "Valid from": valid_from && <Time at={valid_from} exact />,
          "Valid until": valid_to && <Time at={valid_to} exact />,
        }}
      />
    </>
  );
}

function Picture({ view }: { view: EntityView }): JSX.Element {
  const { entity, contradictions } = view;
  const mayAssess = useCan("intelligence");
  const lineage = useResource<Lineage>(entityPath(entity.id, "/lineage"), SELDOM);
  const risk = useResource<Risk>(mayAssess ? entityPath(entity.id, "/risk") : undefined, SELDOM);
  const missing = [...new Set([...view.missing_context, ...(risk.data?.missing_context ?? [])])];
  const known = [entity, ...(lineage.data?.upstream ?? []), ...(lineage.data?.downstream ?? [])];
  const side = (
    <>
      <Section title="Risk">
        {mayAssess ? (
          <Loaded from={risk}>{(risk) => <RiskPanel risk={risk} known={known} />}</Loaded>
        ) : (
          <Notice>Risk is not shown: it and its proposal need the intelligence token.</Notice>
        )}
      </Section>
      {missing.length > 0 && (
        <Section title="Missing context">
          <ul class="missing muted">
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
        <Section title="Contradictions">
          {contradictions.map((conflict) => (
            <Contradiction key={`${conflict.entity_id} ${conflict.property}`} {...conflict} />
          ))}
        </Section>
      )}
      <Section title="Lineage" aside="Upstream on the left, downstream on the right">
        <Loaded from={lineage}>{(lineage) => <LineageGraph root={entity} lineage={lineage} />}</Loaded>
      </Section>
      <Split side={side}>
        <Section title="Detail">
          <Detail entity={entity} />
        </Section>
        <Section title="Related" aside={view.truncated && "Lists on this page stop at 100 records"}>
          <Related view={view} />
        </Section>
        <Section title="Timeline">
          <Timeline id={entity.id} />
        </Section>
        <Section title="Evidence">
          <Evidence evidence={view.evidence} />
        </Section>
      </Split>
    </>
  );
}

export function ObjectPage({ id }: { id: string }): JSX.Element {
  const view = useResource<EntityView>(entityPath(id));
  const isEdge = useIsEdge();
  const entity = view.data?.entity;
  const severity = entity && severityOf(entity);
  const ownPage = entity && ownPageOf(entity.id, isEdge);
  const about = entity && (
    <>
      <Tag>{typeName(entity.type)}</Tag>
      {severity && <Severity of={severity} />}
      {entity.freshness.state !== "fresh" && <State of={entity.freshness.state} />}
      <code>{visible(entity.id)}</code>
    </>
  );
  const actions = ownPage && <Link to={ownPage}>Open the {typeName(entity.type).toLowerCase()}</Link>;
  return (
    <Page title={visible(entity?.name ?? id)} parent={PARENT} about={about} actions={actions}>
      <Loaded from={view}>{(view) => <Picture key={view.entity.id} view={view} />}</Loaded>
    </Page>
  );
}
