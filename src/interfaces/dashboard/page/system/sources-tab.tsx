import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { ResearchSource, SourcePlace, SourcesPage } from "../../../../contracts/mod.ts";
import { useIsEdge } from "../data/session.ts";
import { useQuery, withQuery } from "../data/url.ts";
import { useResource } from "../data/use-resource.ts";
import { CoreOnly, EmptyState } from "../ui/empty-state.tsx";
import { formatBytes } from "../ui/format.ts";
import { Section } from "../ui/layout.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { Notice } from "../ui/notice.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { SystemLayout } from "./system-layout.tsx";

function LastProblem({
  source: { problem, read_at },
}: {
  source: Pick<SourcePlace, "problem" | "read_at">;
}): JSX.Element | null {
  if (!problem) return null;
  const isPast = read_at !== null && read_at > problem.at;
  return (
    <p class="muted">
      <Tag tone={isPast ? "neutral" : "medium"}>{isPast ? "Earlier problem" : "Problem"}</Tag> <Time at={problem.at} />:{" "}
      {visible(problem.message)}
    </p>
  );
}

const TELEMETRY_COLUMNS: Column<SourcePlace>[] = [
  {
    name: "Location",
    kind: "main",
    cell: (source) => (
      <>
        <code>{visible(source.place)}</code>
        <p class="muted">
          {Object.entries(source.runtimes)
            .map(
              ([runtime, total]) =>
                `${visible(sourceDisplayName(runtime))}: ${counted(total, "file or database", "files and databases")}`,
            )
            .join(" · ")}
        </p>
        <LastProblem source={source} />
      </>
    ),
  },
  { name: "Size", kind: "minor", cell: ({ bytes }) => formatBytes(bytes) },
  { name: "Last changed", kind: "minor", cell: ({ changed_at }) => <Time at={changed_at} /> },
  { name: "Last read", cell: ({ read_at }) => <Time at={read_at} /> },
];

const RESEARCH_COLUMNS: Column<ResearchSource>[] = [
  {
    name: "Source",
    kind: "main",
    cell: (source) => (
      <>
        {source.name.split(":").map((part, at) => (at === 0 ? sourceDisplayName(part) : ` for ${part}`))}
        <LastProblem source={source} />
      </>
    ),
  },
  { name: "Collector", cell: ({ enabled }) => (enabled ? <Tag tone="good">Enabled</Tag> : <Tag>Disabled</Tag>) },
  { name: "Last read", cell: ({ read_at }) => <Time at={read_at} /> },
];

export function SourcesTab(): JSX.Element {
  return <SystemLayout>{useIsEdge() ? <CoreOnly noun="Sources" /> : <SourceLists />}</SystemLayout>;
}

function SourceLists(): JSX.Element {
  const [{ cursor }] = useQuery();
  const sources = useResource<SourcesPage>(withQuery("/sources", { cursor }));
  const noResearch = (
    <EmptyState
      title="No research collectors are enabled"
      command="SECOPS_COLLECTORS=inventory,osv secops runner --once"
    >
      secops contacts no feed or registry until you enable its collector.
    </EmptyState>
  );
  return (
    <Loaded resource={sources}>
      {({ items, next_cursor, research, settings_problem }) => (
        <>
          <Section title="Agent telemetry">
            <Table
              label="Agent telemetry"
              rows={items}
              columns={TELEMETRY_COLUMNS}
              empty={<EmptyState title="No sources have been scanned yet" command="secops live" />}
            />
            <Pager next={next_cursor} />
          </Section>
          <Section title="Research collectors and feeds">
            {settings_problem && <Notice tone="critical">{visible(settings_problem)}</Notice>}
            <Table
              label="Research collectors and feeds"
              rows={research}
              columns={RESEARCH_COLUMNS}
              empty={noResearch}
            />
          </Section>
        </>
      )}
    </Loaded>
  );
}
