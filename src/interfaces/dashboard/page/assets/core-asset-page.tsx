import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Asset, AssetView, Deployment, Installed } from "../../../../contracts/mod.ts";
import { apiWrite } from "../data/api.ts";
import { pageUrl } from "../data/page-urls.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { DialogButton } from "../ui/dialog.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { Field } from "../ui/form-fields.tsx";
import { sumCounts } from "../ui/format.ts";
import { Page, Section } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { TextList } from "../ui/lists.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { StatCards } from "../ui/property-list.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { AssetServers } from "./asset-servers.tsx";
import { settingStats } from "./asset-settings.tsx";
import { ASSETS_PARENT } from "./breadcrumb.ts";
import { OpenFindings, SeverityCounts } from "./open-findings.tsx";

const CRITICALITIES = ["critical", "high", "medium", "low"];
const EXPOSURES = ["internet", "internal", "isolated"];

const PACKAGE_COLUMNS: Column<Installed>[] = [
  {
    name: "Package",
    kind: "main",
    cell: ({ ecosystem, name, version, dev, direct }) => (
      <>
        <ObjectLink
          id={version ? `pkgver:${ecosystem}:${name}@${version}` : `pkg:${ecosystem}:${name}`}
          name={visible(version ? `${name}@${version}` : name)}
        />{" "}
        {!version && <Tag>Not pinned</Tag>} {direct && <Tag>Direct dependency</Tag>} {dev && <Tag>Dev dependency</Tag>}
      </>
    ),
  },
  { name: "Ecosystem", cell: ({ ecosystem }) => visible(ecosystem) },
  {
    name: "Manifest",
    kind: "minor",
    cell: ({ path }) => <span title={visible(path)}>{visible(path.split("/").slice(-2).join("/"))}</span>,
  },
  { name: "Since", kind: "minor", cell: ({ since }) => <Time at={since} /> },
];

const DEPLOYMENT_COLUMNS: Column<Deployment>[] = [
  { name: "Repository", kind: "main", cell: ({ repository }) => visible(repository) },
  { name: "Build", cell: ({ build }) => visible(build) },
  {
    name: "Artifact",
    cell: ({ artifact }) => <ObjectLink id={`artifact:svc:${artifact}`} name={artifact.slice(0, 12)} />,
  },
  { name: "Since", kind: "minor", cell: ({ since }) => <Time at={since} /> },
];

function assetApiPath(id: string): string {
  return `/assets/${encodeURIComponent(id)}`;
}

function EditAssetButton({ asset }: { asset: Asset }): JSX.Element {
  async function save(fields: Record<string, string>): Promise<string> {
    await apiWrite("PATCH", assetApiPath(asset.id), {
      owner: null,
      team: null,
      criticality: null,
      exposure: null,
      ...fields,
    });
    return `Saved ${visible(asset.name)}`;
  }
  // The CLI accepts other exposure values too, and saving this form must not clear such a value.
  const exposures = [...new Set([...EXPOSURES, ...(asset.exposure ? [asset.exposure] : [])])];
  return (
    <DialogButton label="Edit" title={`Edit ${visible(asset.name)}`} submitLabel="Save" submit={save}>
      <Field name="owner" defaultValue={asset.owner} />
      <Field name="team" defaultValue={asset.team} />
      <Field name="criticality" defaultValue={asset.criticality} options={CRITICALITIES} />
      <Field name="exposure" defaultValue={asset.exposure} options={exposures} />
      <p class="muted">Criticality and exposure are used in the risk score of everything that affects this asset.</p>
    </DialogButton>
  );
}

function InstalledPackages({ asset }: { asset: Asset }): JSX.Element {
  const [{ search, cursor }] = useQuery();
  const page = useResource<AssetView>(withQuery(assetApiPath(asset.id), { search, cursor }));
  const inventoryCommand = `secops inventory PATH${asset.this_machine ? "" : ` --asset ${visible(asset.name)}`}`;
  const empty = search ? (
    <EmptyState title="No packages match this filter" />
  ) : (
    <EmptyState title="No packages are recorded" command={inventoryCommand} />
  );
  const aside = (
    <>
      {counted(asset.packages, "distinct version")}
      <TextFilter name="search" label="Filter packages" />
    </>
  );
  return (
    <Section title="Installed packages" aside={asset.packages > 0 && aside}>
      <Loaded resource={page}>
        {({ installed, next_cursor }) => (
          <>
            <Table label="Installed packages" rows={installed} columns={PACKAGE_COLUMNS} empty={empty} />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function CoreAssetPage({ id }: { id: string }): JSX.Element {
  // Loaded separately from the package list, so that typing in its filter does not reload the whole page.
  const view = useResource<AssetView>(withQuery(assetApiPath(id), { limit: 1 }));
  const loaded = view.data;
  const subtitle = loaded && (
    <>
      {loaded.this_machine && <Tag>This machine</Tag>}
      <code>{visible(loaded.id)}</code>
    </>
  );
  const actions = loaded && (
    <>
      <Link to={pageUrl.object(loaded.id)}>Lineage and risk</Link>
      <EditAssetButton asset={loaded} />
    </>
  );
  return (
    <Page title={visible(loaded?.name ?? id)} parent={ASSETS_PARENT} subtitle={subtitle} actions={actions}>
      <Loaded resource={view}>
        {(asset) => {
          const total = sumCounts(asset.open_findings);
          return (
            <>
              <div class="asset-settings">
                <StatCards stats={settingStats(asset)} />
              </div>
              <Section title="Open findings" aside={total > 0 && <SeverityCounts counts={asset.open_findings} />}>
                <OpenFindings findings={asset.findings} total={total} empty={<EmptyState title="No open findings" />} />
              </Section>
              {asset.deployments.length > 0 && (
                <Section title="Deployments">
                  <Table
                    label="Deployments"
                    rows={asset.deployments}
                    columns={DEPLOYMENT_COLUMNS}
                    empty={<EmptyState title="None" />}
                  />
                </Section>
              )}
              {asset.not_read && (
                <Section
                  title="Dependency files not read"
                  aside="Their packages may be missing below, and are not checked"
                >
                  <TextList items={asset.not_read.map(({ locator, reason }) => `${locator}: ${reason}`)} />
                </Section>
              )}
              <AssetServers id={asset.id} />
              <InstalledPackages asset={asset} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
