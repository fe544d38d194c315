/** The MCP servers and npm plugins that an asset's agents have, as both the local and the hosted pages show them. */
import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Neighbors, Relationship } from "../../../../contracts/mod.ts";
import { valueText } from "../../../../ontology/phrases.ts";
import { entityPath } from "../data/api.ts";
import { withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Section } from "../ui/layout.tsx";
import { ObjectLink } from "../ui/link.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { type Column, Table } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";

const TITLE = "MCP servers and plugins";
const QUERY = { type: "RUNS_ON_ASSET,service,package" };

type Server = Relationship & { name: string };

const COLUMNS: Column<Server>[] = [
  {
    name: "Server",
    kind: "main",
    cell: ({ from, name, properties }) => (
      <>
        <ObjectLink id={from} name={visible(name)} /> {properties.enabled === false && <Tag>Switched off</Tag>}
      </>
    ),
  },
  { name: "Version", cell: ({ properties }) => valueText(properties.versions ?? "") },
  { name: "Named", kind: "minor", cell: ({ properties }) => valueText(properties.names ?? "") },
  {
    name: "Agents",
    kind: "minor",
    cell: ({ properties }) => valueText([properties.runtimes].flat().map(String).map(sourceDisplayName)),
  },
];

function listServers({ nodes, relationships }: Neighbors): Server[] {
  return relationships
    .filter(({ properties, freshness }) => properties.runtimes && freshness.state !== "expired")
    .map((link) => ({ ...link, name: nodes.find(({ id }) => id === link.from)?.name ?? link.from }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Shows nothing for an asset that has none, since most that are not a machine with agents never will. */
export function AssetServers({ id }: { id: string }): JSX.Element | null {
  const { data } = useResource<Neighbors>(withQuery(entityPath(id, "/neighbors"), QUERY), { refreshMs: 60_000 });
  const rows = data ? listServers(data) : [];
  if (rows.length === 0) return null;
  return (
    <Section title={TITLE} aside={data?.truncated && "Only some are shown"}>
      <Table label={TITLE} rows={rows} columns={COLUMNS} empty={<EmptyState title="None" />} />
    </Section>
  );
}
