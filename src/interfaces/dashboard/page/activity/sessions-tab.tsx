import type { JSX } from "preact";
import { shorten } from "../../../../base/text/shorten.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { SessionsPage } from "../../../../contracts/finding-api.ts";
import type { ActivityPage } from "../../../../contracts/mod.ts";
import type { AgentSession } from "../data/agent-sessions.ts";
import { useResource } from "../data/use-resource.ts";
import { formatNumber } from "../ui/format.ts";
import { SessionLink } from "../ui/session-link.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { type Column, PagedTable } from "../ui/table.tsx";
import { SeverityLabel, Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { ActivityFilters } from "./activity-filters.tsx";
import { ActivityLayout } from "./activity-layout.tsx";
import { usePagePath } from "./query.ts";
import { NoActivity, ReachLine } from "./reach.tsx";

const LINE_WIDTH = 120;

/** A session that has a key is titled by that, so its first prompt gets a line of its own. */
function renderTitle(session: AgentSession): JSX.Element {
  const { id, runtime, project, model, permission_mode, parent, key, first_prompt } = session;
  const details = [
    sourceDisplayName(runtime),
    project && shorten(project, LINE_WIDTH),
    model,
    permission_mode && `${permission_mode} mode`,
  ];
  return (
    <>
      <SessionLink id={id} session={session} /> {parent && <Tag>Sub-agent</Tag>}
      {key && first_prompt && <div>{visible(shorten(first_prompt.replace(/\s+/g, " "), LINE_WIDTH))}</div>}
      <div class="muted small">{visible(details.filter(Boolean).join(" · "))}</div>
    </>
  );
}

function renderFindings({ findings, severity }: AgentSession): JSX.Element {
  if (!severity) return <span class="muted">None</span>;
  return (
    <>
      <SeverityLabel severity={severity} /> {findings > 1 && <span class="muted">+{findings - 1}</span>}
    </>
  );
}

const COLUMNS: Column<AgentSession>[] = [
  { name: "Session", kind: "main", cell: renderTitle },
  { name: "Findings", cell: renderFindings },
  { name: "Calls", kind: "number", cell: ({ tool_calls }) => formatNumber(tool_calls) },
  { name: "Last active", kind: "minor", cell: ({ last_seen }) => <Time at={last_seen} /> },
];

export function SessionsTab(): JSX.Element {
  const page = useResource<SessionsPage>(usePagePath("/sessions"));
  const reach = useResource<ActivityPage>("/activity/search?limit=1").data?.reach;
  return (
    <ActivityLayout>
      <ActivityFilters textLabel="Search prompts and calls" />
      <div class="section">
        {reach && <ReachLine reach={reach} />}
        <PagedTable
          label="Sessions"
          resource={page}
          columns={COLUMNS}
          empty={<NoActivity noun="sessions" reach={reach} />}
        />
      </div>
    </ActivityLayout>
  );
}
