import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Asset, AssetsPage } from "../../../../contracts/mod.ts";
import { pageUrl } from "../data/page-urls.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { formatNumber } from "../ui/format.ts";
import { Page } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";
import { settingColumns } from "./asset-settings.tsx";
import { SeverityCounts } from "./open-findings.tsx";

const COLUMNS: Column<Asset>[] = [
  {
    name: "Asset",
    kind: "main",
    cell: ({ id, name, this_machine }) => (
      <>
        <Link to={pageUrl.asset(id)}>{visible(name)}</Link> {this_machine && <Tag>This machine</Tag>}
      </>
    ),
  },
  ...settingColumns((asset: Asset) => asset),
  { name: "Packages", kind: "number", cell: ({ packages }) => formatNumber(packages) },
  { name: "Open findings", cell: ({ open_findings }) => <SeverityCounts counts={open_findings} /> },
];

export function CoreAssetsPage(): JSX.Element {
  const [{ cursor }] = useQuery();
  const page = useResource<AssetsPage>(withQuery("/assets", { cursor }));
  return (
    <Page title="Assets" subtitle="Machines and services, with their owners and open findings">
      <Loaded resource={page}>
        {({ items, next_cursor }) => (
          <>
            <Table label="Assets" rows={items} columns={COLUMNS} empty={<EmptyState title="No more assets" />} />
            <Pager next={next_cursor} />
            {items.every(({ packages }) => packages === 0) && (
              <EmptyState title="No packages are recorded" command="secops inventory PATH">
                Add a project's lockfiles to the inventory to check its package versions against advisories.
              </EmptyState>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
