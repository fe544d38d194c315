import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ResearchSource, SourcePlace, SourcesPage } from "../../../../contracts/mod.ts";
import { sourceName } from "../automation/source-name.ts";
import { useQuery, withQuery } from "../data/location.ts";
import { useResource } from "../data/resource.ts";
import { useIsEdge } from "../data/session.ts";
import { byteSize } from "../ui/amounts.ts";
import { Section } from "../ui/layout.tsx";
import { count, Tag, Time } from "../ui/marks.tsx";
import { CoreOnly, Empty, Loaded, Notice } from "../ui/states.tsx";
import { type Column, Pager, Table } from "../ui/table.tsx";
import { System } from "./frame.tsx";

function LastProblem({
  of: { problem, read_at },
}: {
  of: Pick<SourcePlace, "problem" | "read_at">;
}): JSX.Element | null {
  if (!problem) return null;
  const isPast = read_at !== null && read_at > problem.at;
  return (
    <p class="muted">
      <Tag tone={isPast ? "quiet" : "medium"}>{isPast ? "Earlier problem" : "Problem"}</Tag> <Time at={problem.at} />:{" "}
      {visible(problem.message)}
    </p>
  );
}

const PLACES: Column<SourcePlace>[] = [
  {
    name: "Place",
    kind: "main",
    cell: (source) => (
      <>
        <code>{visible(source.place)}</code>
        <p class="muted">
          {Object.entries(source.runtimes)
            .map(
              ([runtime, total]) =>
                `${visible(sourceName(runtime))}: ${count(total, "file or database", "files and databases")}`,
            )
            .join(" · ")}
        </p>
        <LastProblem of={source} />
      </>
    ),
  },
  { name: "Size", kind: "minor", cell: ({ bytes }) => byteSize(bytes) },
  { name: "Last change", kind: "minor", cell: ({ changed_at }) => <Time at={changed_at} /> },
  { name: "Last read", cell: ({ read_at }) => <Time at={read_at} /> },
];

const RESEARCH: Column<ResearchSource>[] = [
  {
    name: "Source",
    kind: "main",
    cell: (source) => (
      <>
        {source.name.split(":").map((part, at) => (at === 0 ? sourceName(part) : ` for ${part}`))}
        <LastProblem of={source} />
      </>
    ),
  },
  { name: "Collector", cell: ({ enabled }) => (enabled ? <Tag tone="good">On</Tag> : <Tag>Off</Tag>) },
  { name: "Last read", cell: ({ read_at }) => <Time at={read_at} /> },
];

export function Sources(): JSX.Element {
  return <System>{useIsEdge() ? <CoreOnly what="Sources" /> : <SourceLists />}</System>;
}

function SourceLists(): JSX.Element {
  const [{ cursor }] = useQuery();
  const sources = useResource<SourcesPage>(withQuery("/sources", { cursor }));
  const noResearch = (
    <Empty title="No research collector is on" run="SECOPS_COLLECTORS=inventory,osv secops runner --once">
      No feed or registry is asked until you switch it on.
    </Empty>
  );
  return (
    <Loaded from={sources}>
      {({ items, next_cursor, research, settings_problem }) => (
        <>
          <Section title="Agent telemetry">
            <Table
              label="Agent telemetry"
              rows={items}
              columns={PLACES}
              empty={<Empty title="No scan has recorded a source" run="secops live" />}
            />
            <Pager next={next_cursor} />
          </Section>
          <Section title="Research collectors and feeds">
            {settings_problem && <Notice tone="critical">{visible(settings_problem)}</Notice>}
            <Table label="Research collectors and feeds" rows={research} columns={RESEARCH} empty={noResearch} />
          </Section>
        </>
      )}
    </Loaded>
  );
}
