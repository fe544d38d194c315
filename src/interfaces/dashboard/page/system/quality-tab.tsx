import type { JSX } from "preact";
import type { EntityType, Quality } from "../../../../contracts/mod.ts";
import { useIsEdge } from "../data/session.ts";
import { useResource } from "../data/use-resource.ts";
import { typeName } from "../objects/entity.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatNumber } from "../ui/format.ts";
import { Section, TwoColumns } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { type Column, Table } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";
import { SystemLayout } from "./system-layout.tsx";

/** Refreshed less often than other pages, because the report reads every entity. */
const REFRESH_MS = 60_000;

interface Metric {
  name: string;
  description: string;
  value: string;
  needsAttention?: boolean;
  to?: string;
}

/** Rounded down, so that only full coverage is shown as 100%. */
function coverageValue(ratio: number): Pick<Metric, "value" | "needsAttention"> {
  return { value: `${Math.floor(Math.round(ratio * 10_000) / 10) / 10}%`, needsAttention: ratio < 1 };
}

function problemCount(total: number): Pick<Metric, "value" | "needsAttention"> {
  return { value: formatNumber(total), needsAttention: total > 0 };
}

function listMetrics(quality: Quality): Metric[] {
  const {
    linked_findings: linked,
    counts_by_entity_type: { finding: findings = 0 },
  } = quality;
  return [
    {
      name: "Canonical ID coverage",
      description: "Share of referenced IDs that belong to a known object",
      ...coverageValue(quality.canonical_id_coverage),
    },
    {
      name: "Linked findings",
      description: "Findings linked to a machine, a session or any other object",
      value: `${formatNumber(linked)} of ${formatNumber(findings)}`,
      needsAttention: linked < findings,
    },
    {
      name: "Provenance coverage",
      description: "Share of objects that can be traced back to a source record",
      ...coverageValue(quality.provenance_coverage),
    },
    {
      name: "Evidence references",
      description: "Links from objects to the evidence that supports them",
      value: formatNumber(quality.evidence_references),
    },
    { name: "Orphan objects", description: "Objects with no relationships", ...problemCount(quality.orphan_entities) },
    {
      name: "Orphan relationships",
      description: "Relationships that refer to an object that has not been received yet",
      ...problemCount(quality.orphan_relationships),
    },
    {
      name: "Stale objects",
      description: "Objects last seen over 7 days ago",
      ...problemCount(quality.stale_entities),
    },
    {
      name: "Open conflicts",
      description: "Properties on which sources disagree",
      ...problemCount(quality.open_conflicts),
      to: "/system/conflicts",
    },
    { name: "Change history", description: "Recorded changes to objects", value: formatNumber(quality.change_history) },
  ];
}

const COLUMNS: Column<Metric>[] = [
  {
    name: "Metric",
    kind: "main",
    cell: ({ name, description, to }) => (
      <>
        {to ? <Link to={to}>{name}</Link> : name}
        <p class="muted">{description}</p>
      </>
    ),
  },
  {
    name: "Value",
    kind: "number",
    cell: ({ value, needsAttention }) => (needsAttention ? <Tag tone="medium">{value}</Tag> : value),
  },
];

function TypeCounts({ quality }: { quality: Quality }): JSX.Element {
  const types = Object.entries(quality.counts_by_entity_type).sort((a, b) => b[1] - a[1]);
  const max = types[0]?.[1] ?? 1;
  return (
    <Section title="Objects by type" aside={`${formatNumber(quality.entities)} in total`}>
      <dl class="type-counts">
        {types.map(([type, total]) => (
          <div key={type}>
            <dt class="muted">{typeName(type as EntityType)}</dt>
            <dd>
              <span class="type-bar" style={{ width: `${(total / max) * 100}%` }} />
              {formatNumber(total)}
            </dd>
          </div>
        ))}
      </dl>
    </Section>
  );
}

export function QualityTab(): JSX.Element {
  const quality = useResource<Quality>("/ontology/quality", { refreshMs: REFRESH_MS });
  const isEdge = useIsEdge();
  const empty = (
    <EmptyState
      title="There are no objects yet, so there is nothing to measure"
      command={isEdge ? "secops runner" : "secops live"}
    />
  );
  return (
    <SystemLayout>
      <Loaded resource={quality}>
        {(data) =>
          data.entities === 0 ? (
            empty
          ) : (
            <TwoColumns side={<TypeCounts quality={data} />}>
              <Section title="Data quality" aside={isEdge && "Covers only the data that machines have sent"}>
                <Table label="Data quality" rows={listMetrics(data)} columns={COLUMNS} empty={empty} />
              </Section>
            </TwoColumns>
          )
        }
      </Loaded>
    </SystemLayout>
  );
}
