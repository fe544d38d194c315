import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { FindingsPage } from "../../../../contracts/finding-api.ts";
import type { ControlStatus, Entity, EntityView, Neighbors } from "../../../../contracts/mod.ts";
import { GuardOutageNotice } from "../automation/guard-outage-notice.tsx";
import { MachineNotices } from "../automation/machine-notices.tsx";
import { RunnerWarnings } from "../automation/runner-warnings.tsx";
import { entityPath } from "../data/api.ts";
import { pageUrl } from "../data/page-urls.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { NEEDS_ATTENTION } from "../findings/listed-finding.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { sumCounts } from "../ui/format.ts";
import { Page, Section } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { StatCards } from "../ui/property-list.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { AssetServers } from "./asset-servers.tsx";
import { settingStats } from "./asset-settings.tsx";
import { ASSETS_PARENT } from "./breadcrumb.ts";
import { LastHeartbeat } from "./hosted-assets-page.tsx";
import { OpenFindings, SeverityCounts } from "./open-findings.tsx";

const PAGE_SIZE = 25;
const MAX_FINDINGS = 10;
const PACKAGE_NEIGHBORS_QUERY = { depth: 2, type: "MANIFEST_ON_ASSET,MANIFEST_DECLARES_DEPENDENCY" };

const PACKAGE_COLUMNS: Column<Entity>[] = [
  { name: "Package", kind: "main", cell: ({ id, name }) => <ObjectLink id={id} name={visible(name)} /> },
  { name: "Ecosystem", cell: ({ id }) => visible(id.split(":")[1] ?? "") },
];

function RunnerOpenFindings({ runner }: { runner: string }): JSX.Element {
  const page = useResource<FindingsPage>(withQuery("/findings", { runner, ...NEEDS_ATTENTION, limit: MAX_FINDINGS }));
  const counts = page.data?.severity_breakdown ?? {};
  const empty = <EmptyState title="This machine has reported no open findings" />;
  return (
    <Section title="Open findings" aside={sumCounts(counts) > 0 && <SeverityCounts counts={counts} />}>
      <Loaded resource={page}>
        {({ items }) => <OpenFindings findings={items} total={sumCounts(counts)} empty={empty} />}
      </Loaded>
    </Section>
  );
}

/** The neighbours include relationships that have ended. Those packages are no longer installed, so skip them. */
function listInstalledPackages({ root, nodes, relationships }: Neighbors): Entity[] {
  const current = relationships.filter(({ freshness }) => freshness.state !== "expired");
  const manifests = new Set(current.filter(({ to }) => to === root).map(({ from }) => from));
  const declared = new Set(current.filter(({ from, to }) => manifests.has(from) && to !== root).map(({ to }) => to));
  return nodes.filter(({ id }) => declared.has(id)).sort((a, b) => a.name.localeCompare(b.name));
}

function InstalledPackages({ id }: { id: string }): JSX.Element {
  const [{ search = "", cursor }] = useQuery();
  const neighbors = useResource<Neighbors>(withQuery(entityPath(id, "/neighbors"), PACKAGE_NEIGHBORS_QUERY), {
    refreshMs: 60_000,
  });
  const start = Math.max(0, Number(cursor) || 0);
  const end = start + PAGE_SIZE;
  const empty = (
    <EmptyState title={search ? "No packages match this filter" : "No package inventory has been received"} />
  );
  return (
    <Section title="Installed packages" aside={<TextFilter name="search" label="Filter packages" />}>
      <Loaded resource={neighbors}>
        {(found) => {
          const rows = listInstalledPackages(found).filter(({ id }) =>
            id.toLowerCase().includes(search.trim().toLowerCase()),
          );
          return (
            <>
              {found.truncated && (
                <Notice tone="medium">
                  Only part of the inventory is shown. To check whether a package is installed here,{" "}
                  <Link to={withQuery("/objects", { q: search, type: "package_version" })}>search for the package</Link>{" "}
                  and look at its lineage.
                </Notice>
              )}
              <Table label="Installed packages" rows={rows.slice(start, end)} columns={PACKAGE_COLUMNS} empty={empty} />
              <Pager next={end < rows.length ? `${end}` : null} />
            </>
          );
        }}
      </Loaded>
    </Section>
  );
}

function HostedAssetBody({ view: { entity, provenance } }: { view: EntityView }): JSX.Element {
  const name = provenance.map(({ source }) => /^runner:(.+)/.exec(source)?.[1]).find(Boolean);
  const status = useResource<ControlStatus>(name && withQuery("/control/status", { runner: name }));
  const runner = status.data?.runners[0];
  return (
    <>
      {runner?.silent && (
        <Notice tone="critical">
          This machine has stopped reporting. The data below is from <Time at={runner.last_heartbeat} exact />.
        </Notice>
      )}
      <RunnerWarnings runner={runner} />
      <GuardOutageNotice runner={runner} />
      <MachineNotices runner={runner} />
      <div class="asset-settings">
        <StatCards
          stats={{ ...settingStats(entity.properties), "Last heartbeat": <LastHeartbeat runner={runner} /> }}
        />
      </div>
      {name ? (
        <>
          <p class="muted">
            Owner, team, criticality and exposure are set on the machine, with <code>secops assets set</code>. Findings
            and packages include those of any other service in this machine's inventory.
          </p>
          <RunnerOpenFindings runner={name} />
        </>
      ) : (
        <Notice>
          No runner reports for this asset, so its open findings are not counted here.{" "}
          <Link to={pageUrl.object(entity.id)}>Its lineage</Link> shows any findings that are linked to it.
        </Notice>
      )}
      <AssetServers id={entity.id} />
      <InstalledPackages id={entity.id} />
    </>
  );
}

export function HostedAssetPage({ id }: { id: string }): JSX.Element {
  const view = useResource<EntityView>(entityPath(id));
  const entity = view.data?.entity;
  const subtitle = entity && <code>{visible(entity.id)}</code>;
  const actions = entity && <Link to={pageUrl.object(entity.id)}>Lineage and risk</Link>;
  return (
    <Page title={visible(entity?.name ?? id)} parent={ASSETS_PARENT} subtitle={subtitle} actions={actions}>
      <Loaded resource={view}>{(view) => <HostedAssetBody view={view} />}</Loaded>
    </Page>
  );
}
