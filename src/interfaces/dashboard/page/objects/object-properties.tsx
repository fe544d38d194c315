import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Entity } from "../../../../contracts/mod.ts";
import { valueText } from "../../../../ontology/phrases.ts";
import { humanize } from "../ui/format.ts";
import { ObjectLink } from "../ui/link.tsx";
import { PropertyList } from "../ui/property-list.tsx";
import { SeverityLabel, StateTag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";

const STATE_PROPERTIES = ["status", "disposition", "state"];

const HUMANIZED_PROPERTIES = ["outcome", "attack_types", "criticality", "exposure", "kind"];

function renderProperty(name: string, value: unknown): JSX.Element | string {
  if (typeof value === "boolean") return value ? "Yes" : "No";
  if (HUMANIZED_PROPERTIES.includes(name)) return humanize(valueText(value));
  if (typeof value !== "string") return value === null ? "" : valueText(value);
  if (name === "severity") return <SeverityLabel severity={visible(value)} />;
  if (STATE_PROPERTIES.includes(name)) return <StateTag state={visible(value)} />;
  return /^pkg(?:ver)?:/.test(value) ? <ObjectLink id={value} /> : visible(value);
}

export function ObjectProperties({ entity }: { entity: Entity }): JSX.Element {
  const { properties, aliases, valid_from, valid_to } = entity;
  const rendered = Object.entries(properties).map(([name, value]) => [
    visible(humanize(name)),
    renderProperty(name, value),
  ]);
  // Two separate lists, so that a property from a source cannot pose as one of the record's own timestamps.
  return (
    <>
      {rendered.length > 0 && <PropertyList properties={Object.fromEntries(rendered)} />}
      <PropertyList
        properties={{
          Aliases:
            aliases.length > 0 &&
            aliases.map((alias) => (
              <p key={alias} class="mono">
                {visible(alias)}
              </p>
            )),
          Freshness: <StateTag state={entity.freshness.state} />,
          "First seen": <Time at={entity.first_seen} exact />,
          "Last seen": <Time at={entity.last_seen} exact />,
          "Valid from": valid_from && <Time at={valid_from} exact />,
          "Valid until": valid_to && <Time at={valid_to} exact />,
        }}
      />
    </>
  );
}
