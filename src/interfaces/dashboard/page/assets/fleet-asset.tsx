import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { FindingsPage } from "../../../../contracts/finding-api.ts";
import type { ControlStatus, Entity, EntityView, Neighbors } from "../../../../contracts/mod.ts";
import { pageOf, useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { entityPath } from "../objects/entity.ts";
import { TextFilter } from "../ui/filters.tsx";
import { Figures, Page, Section } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { Time } from "../ui/marks.tsx";
import { Empty, Loaded, Notice } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Heard } from "./fleet-assets.tsx";
import { OpenCounts, OpenFindings, PARENT, settingFacts, totalOf } from "./parts.tsx";

const PAGE_SIZE = 25;
const OPEN = { status: "open,triaged,in_progress", disposition: "unreviewed,true_positive", limit: 10 };
const TO_PACKAGES = { depth: 2, type: "MANIFEST_ON_ASSET,MANIFEST_DECLARES_DEPENDENCY" };

const INSTALLED: Column<Entity>[] = [
  { name: "Package", kind: "main", cell: ({ id, name }) => <ObjectLink id={id} name={visible(name)} /> },
  { name: "Ecosystem", cell: ({ id }) => visible(id.split(":")[1] ?? "") },
];

function OpenOn({ runner }: { runner: string }): JSX.Element {
  const page = useResource<FindingsPage>(withQuery("/findings", { runner, ...OPEN }));
  const counts = page.data?.severity_breakdown ?? {};
  const empty = <Empty title="None open in what this machine has sent" />;
  return (
    <Section title="Open findings" aside={totalOf(counts) > 0 && <OpenCounts counts={counts} />}>
      <Loaded from={page}>
        {({ items }) => <OpenFindings findings={items} total={totalOf(counts)} empty={empty} />}
      </Loaded>
    </Section>
  );
}

/** A walk also follows relationships that have ended, and those are not installed now. */
function packagesIn({ root, nodes, relationships }: Neighbors): Entity[] {
  const standing = relationships.filter(({ freshness }) => freshness.state !== "expired");
  const manifests = new Set(standing.filter(({ to }) => to === root).map(({ from }) => from));
  const declared = new Set(standing.filter(({ from, to }) => manifests.has(from) && to !== root).map(({ to }) => to));
  return nodes.filter(({ id }) => declared.has(id)).sort((a, b) => a.name.localeCompare(b.name));
}

function InstalledOn({ id }: { id: string }): JSX.Element {
  const [{ search = "", cursor }] = useQuery();
  const walk = useResource<Neighbors>(withQuery(entityPath(id, "/neighbors"), TO_PACKAGES), { refreshMs: 60_000 });
  const start = Math.max(0, Number(cursor) || 0);
  const end = start + PAGE_SIZE;
  const empty = <Empty title={search ? "No package here matches" : "It has sent no inventory"} />;
  return (
    <Section title="Installed" aside={<TextFilter name="search" label="Filter packages" />}>
      <Loaded from={walk}>
        {(found) => {
          const rows = packagesIn(found).filter(({ id }) => id.toLowerCase().includes(search.trim().toLowerCase()));
          return (
            <>
              {found.truncated && (
                <Notice tone="medium">
                  This is only a part of its inventory. To learn whether it has a package,{" "}
                  <Link to={withQuery("/objects", { q: search, type: "package_version" })}>search for that</Link> and
                  follow its lineage.
                </Notice>
              )}
              <Table label="Installed" rows={rows.slice(start, end)} columns={INSTALLED} empty={empty} />
              <Pager next={end < rows.length ? `${end}` : null} />
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}

function Machine({ view: { entity, provenance } }: { view: EntityView }): JSX.Element {
  const name = provenance.map(({ source }) => /^runner:(.+)/.exec(source)?.[1]).find(Boolean);
  const status = useResource<ControlStatus>(name && withQuery("/control/status", { runner: name }));
  const runner = status.data?.runners[0];
  return (
    <>
      {runner?.silent && (
        <Notice tone="critical">
          This machine has gone silent. What follows is as of <Time at={runner.last_heartbeat} exact />.
        </Notice>
      )}
      <div class="asset-settings">
        <Figures figures={{ ...settingFacts(entity.properties), "Last heard": <Heard runner={runner} /> }} />
      </div>
      {name ? (
        <>
          <p class="muted">
            Owner, team, criticality and exposure are set on the machine, with <code>secops assets set</code>. Findings
            and packages include those of any service that its core inventories.
          </p>
          <OpenOn runner={name} />
        </>
      ) : (
        <Notice>
          No runner reports for this asset, so what is open on it is not counted here.{" "}
          <Link to={pageOf.object(entity.id)}>Its lineage</Link> has any findings that are joined to it.
        </Notice>
      )}
      <InstalledOn id={entity.id} />
    </>
  );
}

export function FleetAsset({ id }: { id: string }): JSX.Element {
  const view = useResource<EntityView>(entityPath(id));
  const entity = view.data?.entity;
  const about = entity && <code>{visible(entity.id)}</code>;
  const actions = entity && <Link to={pageOf.object(entity.id)}>Lineage and risk</Link>;
  return (
    <Page title={visible(entity?.name ?? id)} parent={PARENT} about={about} actions={actions}>
      <Loaded from={view}>{(view) => <Machine view={view} />}</Loaded>
    </Page>
  );
}
