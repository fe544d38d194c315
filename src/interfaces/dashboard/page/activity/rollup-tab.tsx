import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Rollup, RollupItem, RollupPage } from "../../../../contracts/mod.ts";
import { useQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { CheckboxFilter } from "../ui/filters.tsx";
import { formatNumber, humanize } from "../ui/format.ts";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";
import { formatUtc, Time } from "../ui/time.tsx";
import { ActivityFilters } from "./activity-filters.tsx";
import { ActivityLayout } from "./activity-layout.tsx";
import { Downloads } from "./downloads.tsx";
import { callsUrl, useFilters, usePagePath } from "./query.ts";
import { NoActivity, ReachLine } from "./reach.tsx";

/** What a row is called, and the filter that finds its calls. */
const KINDS: Record<Rollup, { noun: string; filter: string }> = {
  hosts: { noun: "host", filter: "host" },
  files: { noun: "file", filter: "path" },
  tools: { noun: "tool", filter: "tool" },
  packages: { noun: "package", filter: "text" },
};

const COUNTS: Column<RollupItem>[] = [
  { name: "Calls", kind: "number", cell: ({ calls }) => formatNumber(calls) },
  { name: "Sessions", kind: "number", cell: ({ sessions }) => formatNumber(sessions) },
  { name: "First seen", kind: "minor", cell: ({ first_seen }) => <Time at={first_seen} /> },
  { name: "Last seen", kind: "minor", cell: ({ last_seen }) => <Time at={last_seen} /> },
];

export function RollupTab({ rollup }: { rollup: Rollup }): JSX.Element {
  const { noun, filter } = KINDS[rollup];
  const [{ new: onlyNew }] = useQuery();
  const filters = useFilters();
  const page = useResource<RollupPage>(usePagePath(`/activity/${rollup}`, { new: onlyNew }));
  const renderName = (item: RollupItem): JSX.Element => (
    <>
      <Link to={callsUrl({ ...filters, [filter]: item.name })}>{visible(item.name)}</Link>{" "}
      {item.ecosystem && <span class="muted">{visible(sourceDisplayName(item.ecosystem))} </span>}
      {item.new && <Tag tone="accent">New</Tag>}
    </>
  );
  return (
    <ActivityLayout actions={<Downloads listing={rollup} />}>
      <ActivityFilters />
      <Loaded resource={page}>
        {({ items, next_cursor, truncated, total, total_new, new_since, reach }) => (
          <div class="section">
            <div class="section-head">
              <p>
                <strong>{counted(total, noun)}</strong>, {formatNumber(total_new)} new since{" "}
                {formatUtc(new_since).slice(0, 10)}
              </p>
              <CheckboxFilter name="new" label="Only new" />
            </div>
            <ReachLine reach={reach} />
            <Table
              label={humanize(rollup)}
              rows={items}
              columns={[{ name: humanize(noun), kind: "main", cell: renderName }, ...COUNTS]}
              empty={<NoActivity noun={onlyNew ? `new ${rollup}` : rollup} reach={reach} />}
            />
            <Pager next={next_cursor} truncated={truncated} />
          </div>
        )}
      </Loaded>
    </ActivityLayout>
  );
}
