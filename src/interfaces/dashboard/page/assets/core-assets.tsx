import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { Asset, AssetsPage } from "../../../../contracts/mod.ts";
import { pageOf, useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { Page } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Tag } from "../ui/marks.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { OpenCounts, settingColumns } from "./parts.tsx";

const COLUMNS: Column<Asset>[] = [
  {
    name: "Asset",
    kind: "main",
    cell: ({ id, name, this_machine }) => (
      <>
        <Link to={pageOf.asset(id)}>{visible(name)}</Link> {this_machine && <Tag>This machine</Tag>}
      </>
    ),
  },
  ...settingColumns((asset: Asset) => asset),
  { name: "Versions", kind: "number", cell: ({ packages }) => packages.toLocaleString("en") },
  { name: "Open findings", cell: ({ open_findings }) => <OpenCounts counts={open_findings} /> },
];

export function CoreAssets(): JSX.Element {
  const [{ cursor }] = useQuery();
  const page = useResource<AssetsPage>(withQuery("/assets", { cursor }));
  return (
    <Page title="Assets" about="Machines and services, whose they are, and what is open on each">
      <Loaded from={page}>
        {({ items, next_cursor }) => (
          <>
            <Table label="Assets" rows={items} columns={COLUMNS} empty={<Empty title="No more assets" />} />
            <Pager next={next_cursor} />
            {items.every(({ packages }) => packages === 0) && (
              <Empty title="No packages are recorded" run="secops inventory PATH">
                Record a project's lockfiles, and each version is matched against the advisories.
              </Empty>
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
