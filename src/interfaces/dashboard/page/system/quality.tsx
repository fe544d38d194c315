import type { JSX } from "preact";
import type { Quality } from "../../../../contracts/mod.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { Section, Split } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Tag, words } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { System } from "./frame.tsx";

/** The report reads every entity. */
const REFRESH_MS = 60_000;

interface Measure {
  name: string;
  meaning: string;
  value: string;
  fallsShort?: boolean;
  to?: string;
}

function figure(total: number): string {
  return total.toLocaleString("en");
}

/** Rounded down, so that only the whole reads as 100%. */
function share(part: number): Pick<Measure, "value" | "fallsShort"> {
  return { value: `${Math.floor(Math.round(part * 10_000) / 10) / 10}%`, fallsShort: part < 1 };
}

function faults(total: number): Pick<Measure, "value" | "fallsShort"> {
  return { value: figure(total), fallsShort: total > 0 };
}

function measuresOf(quality: Quality): Measure[] {
  const {
    linked_findings: linked,
    counts_by_entity_type: { finding: findings = 0 },
  } = quality;
  return [
    {
      name: "Canonical ID coverage",
      meaning: "IDs in use that have an object behind them",
      ...share(quality.canonical_id_coverage),
    },
    {
      name: "Linked findings",
      meaning: "Findings tied to a machine, a session or anything else",
      value: `${figure(linked)} of ${figure(findings)}`,
      fallsShort: linked < findings,
    },
    {
      name: "Provenance coverage",
      meaning: "Objects that can be traced to a source's own record",
      ...share(quality.provenance_coverage),
    },
    {
      name: "Evidence references",
      meaning: "Pointers from an object to what supports it",
      value: figure(quality.evidence_references),
    },
    { name: "Orphan entities", meaning: "Objects with no relationship", ...faults(quality.orphan_entities) },
    {
      name: "Orphan relationships",
      meaning: "Relationships with an end that has not arrived",
      ...faults(quality.orphan_relationships),
    },
    { name: "Stale entities", meaning: "Objects last seen over 7 days ago", ...faults(quality.stale_entities) },
    {
      name: "Open conflicts",
      meaning: "Properties on which sources disagree",
      ...faults(quality.open_conflicts),
      to: "/system/conflicts",
    },
    { name: "Change history", meaning: "Recorded changes to objects", value: figure(quality.change_history) },
  ];
}

const COLUMNS: Column<Measure>[] = [
  {
    name: "Measure",
    kind: "main",
    cell: ({ name, meaning, to }) => (
      <>
        {to ? <Link to={to}>{name}</Link> : name}
        <p class="muted">{meaning}</p>
      </>
    ),
  },
  {
    name: "Value",
    kind: "number",
    cell: ({ value, fallsShort }) => (fallsShort ? <Tag tone="medium">{value}</Tag> : value),
  },
];

function TypeCounts({ of }: { of: Quality }): JSX.Element {
  const types = Object.entries(of.counts_by_entity_type).sort((a, b) => b[1] - a[1]);
  const most = types[0]?.[1] ?? 1;
  return (
    <Section title="Objects by type" aside={`${figure(of.entities)} in all`}>
      <dl class="type-counts">
        {types.map(([type, total]) => (
          <div key={type}>
            <dt class="muted">{words(type)}</dt>
            <dd>
              <span class="type-bar" style={{ width: `${(total / most) * 100}%` }} />
              {figure(total)}
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

export function QualityReport(): JSX.Element {
  const quality = useResource<Quality>("/ontology/quality", { refreshMs: REFRESH_MS });
  const isEdge = useIsEdge();
  const empty = (
    <Empty
      title="The ontology is empty, so there is nothing to measure"
      run={isEdge ? "secops runner" : "secops live"}
    />
  );
  return (
    <System>
      <Loaded from={quality}>
        {(data) =>
          data.entities === 0 ? (
            empty
          ) : (
            <Split side={<TypeCounts of={data} />}>
              <Section title="Data quality" aside={isEdge && "Of the projection that machines have sent"}>
                <Table label="Data quality" rows={measuresOf(data)} columns={COLUMNS} empty={empty} />
              </Section>
            </Split>
          )
        }
      </Loaded>
    </System>
  );
}
