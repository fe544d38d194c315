import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Asset, AssetView, Deployment, Installed } from "../../../../contracts/mod.ts";
import { pageOf, useQuery, withQuery } from "../data/location.ts";
import { write } from "../data/request.ts";
import { useResource } from "../data/resource.ts";
import { Ask, Field } from "../ui/controls.tsx";
import { TextFilter } from "../ui/filters.tsx";
import { Figures, Page, Section } from "../ui/layout.tsx";
import { Link, ObjectLink } from "../ui/link.tsx";
import { count, Tag, Time } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { OpenCounts, OpenFindings, PARENT, settingFacts, totalOf } from "./parts.tsx";

const CRITICALITIES = ["critical", "high", "medium", "low"];
const EXPOSURES = ["internet", "internal", "isolated"];

const INSTALLED: Column<Installed>[] = [
  {
    name: "Package",
    kind: "main",
    cell: ({ ecosystem, name, version, dev, direct }) => (
      <>
        <ObjectLink
          id={version ? `pkgver:${ecosystem}:${name}@${version}` : `pkg:${ecosystem}:${name}`}
          name={visible(version ? `${name}@${version}` : name)}
        />{" "}
        {!version && <Tag>Not pinned</Tag>} {direct && <Tag>Direct</Tag>} {dev && <Tag>Dev</Tag>}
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

const DEPLOYMENTS: Column<Deployment>[] = [
  { name: "Repository", kind: "main", cell: ({ repository }) => visible(repository) },
  { name: "Build", cell: ({ build }) => visible(build) },
  {
    name: "Artifact",
    cell: ({ artifact }) => <ObjectLink id={`artifact:svc:${artifact}`} name={artifact.slice(0, 12)} />,
  },
  { name: "Since", kind: "minor", cell: ({ since }) => <Time at={since} /> },
];

function pathOf(id: string): string {
  return `/assets/${encodeURIComponent(id)}`;
}

function Edit({ asset }: { asset: Asset }): JSX.Element {
  async function save(fields: Record<string, string>): Promise<string> {
    await write("PATCH", pathOf(asset.id), { owner: null, team: null, criticality: null, exposure: null, ...fields });
    return `Saved ${visible(asset.name)}`;
  }
  // The CLI also takes other words for an exposure, and saving must not clear one of those.
  const exposures = [...new Set([...EXPOSURES, ...(asset.exposure ? [asset.exposure] : [])])];
  return (
    <Ask label="Edit" title={`Edit ${visible(asset.name)}`} verb="Save" submit={save}>
      <Field name="owner" initial={asset.owner} />
      <Field name="team" initial={asset.team} />
      <Field name="criticality" initial={asset.criticality} options={CRITICALITIES} />
      <Field name="exposure" initial={asset.exposure} options={exposures} />
      <p class="muted">Criticality and exposure weigh in the risk of all that reaches this asset.</p>
    </Ask>
  );
}

function InstalledOn({ asset }: { asset: Asset }): JSX.Element {
  const [{ search, cursor }] = useQuery();
  const page = useResource<AssetView>(withQuery(pathOf(asset.id), { search, cursor }));
  const record = `secops inventory PATH${asset.this_machine ? "" : ` --asset ${visible(asset.name)}`}`;
  const empty = search ? <Empty title="No package matches" /> : <Empty title="No packages are recorded" run={record} />;
  const aside = (
    <>
      {count(asset.packages, "distinct version")}
      <TextFilter name="search" label="Filter packages" />
    </>
  );
  return (
    <Section title="Installed" aside={asset.packages > 0 && aside}>
      <Loaded from={page}>
        {({ installed, next_cursor }) => (
          <>
            <Table label="Installed" rows={installed} columns={INSTALLED} empty={empty} />
            <Pager next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function CoreAsset({ id }: { id: string }): JSX.Element {
  // Apart from the list of packages, so that typing in its filter leaves the rest of the page in place.
  const view = useResource<AssetView>(withQuery(pathOf(id), { limit: 1 }));
  const known = view.data;
  const about = known && (
    <>
      {known.this_machine && <Tag>This machine</Tag>}
      <code>{visible(known.id)}</code>
    </>
  );
  const actions = known && (
    <>
      <Link to={pageOf.object(known.id)}>Lineage and risk</Link>
      <Edit asset={known} />
    </>
  );
  return (
    <Page title={visible(known?.name ?? id)} parent={PARENT} about={about} actions={actions}>
      <Loaded from={view}>
        {(asset) => {
          const total = totalOf(asset.open_findings);
          return (
            <>
              <div class="asset-settings">
                <Figures figures={settingFacts(asset)} />
              </div>
              <Section title="Open findings" aside={total > 0 && <OpenCounts counts={asset.open_findings} />}>
                <OpenFindings findings={asset.findings} total={total} empty={<Empty title="No finding is open" />} />
              </Section>
              {asset.deployments.length > 0 && (
                <Section title="Deployments">
                  <Table
                    label="Deployments"
                    rows={asset.deployments}
                    columns={DEPLOYMENTS}
                    empty={<Empty title="None" />}
                  />
                </Section>
              )}
              <InstalledOn asset={asset} />
            </>
          );
        }}
      </Loaded>
    </Page>
  );
}
