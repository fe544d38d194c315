import type { JSX } from "preact";
import { visible } from "../../../../base/text/visible.ts";
import type { ActivityCall, ActivityPage } from "../../../../contracts/mod.ts";
import { projectName } from "../../../../findings/session-title.ts";
import { type AgentSession, useAgentSessions } from "../data/agent-sessions.ts";
import { pageUrl } from "../data/page-urls.ts";
import { useResource } from "../data/use-resource.ts";
import { ExpandableText } from "../ui/expandable-text.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { SessionLink } from "../ui/session-link.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { Pager, Table } from "../ui/table.tsx";
import { formatUtc } from "../ui/time.tsx";
import { ActivityFilters } from "./activity-filters.tsx";
import { ActivityLayout } from "./activity-layout.tsx";
import { CallTags } from "./call-tags.tsx";
import { Downloads } from "./downloads.tsx";
import { usePagePath } from "./query.ts";
import { NoActivity, ReachLine } from "./reach.tsx";

function CallCell({ call }: { call: ActivityCall }): JSX.Element {
  const { tool, summary, outcome, guard, reason, finding } = call;
  return (
    <div class="call-cell">
      <div class="row">
        <strong>{visible(tool)}</strong>
        <CallTags outcome={outcome} guard={guard} />
        {finding && <Link to={pageUrl.finding(finding)}>See the finding</Link>}
      </div>
      <ExpandableText text={summary} code />
      {reason && (
        <p class="muted clipped" title={visible(reason)}>
          {visible(reason)}
        </p>
      )}
    </div>
  );
}

function SessionCell({ call, session }: { call: ActivityCall; session: AgentSession | undefined }): JSX.Element {
  const place = [sourceDisplayName(call.runtime), projectName(call.project)].filter(Boolean).join(" · ");
  return (
    <div class="call-session">
      <div class="clipped">{call.session ? <SessionLink id={call.session} session={session} /> : "No session"}</div>
      <div class="muted clipped" title={visible(call.project ?? "")}>
        {visible(place)}
      </div>
    </div>
  );
}

export function CallsTab(): JSX.Element {
  const page = useResource<ActivityPage>(usePagePath("/activity/search"));
  const sessions = useAgentSessions(page.data?.items.map(({ session }) => session) ?? []);
  return (
    <ActivityLayout actions={<Downloads listing="calls" />}>
      <ActivityFilters />
      <Loaded resource={page}>
        {({ items, next_cursor, truncated, reach }) => (
          <div class="section stacked-rows">
            <ReachLine reach={reach} />
            <Table
              label="Calls"
              rows={items}
              columns={[
                {
                  name: "Time (UTC)",
                  cell: ({ time }) => (
                    <time class="muted" dateTime={time}>
                      {formatUtc(time).slice(0, 19)}
                    </time>
                  ),
                },
                { name: "Call", kind: "main", cell: (call) => <CallCell key={call.event_id} call={call} /> },
                {
                  name: "Session",
                  cell: (call) => <SessionCell call={call} session={sessions.get(call.session ?? "")} />,
                },
              ]}
              empty={<NoActivity noun="calls" reach={reach} />}
            />
            <Pager next={next_cursor} truncated={truncated} />
          </div>
        )}
      </Loaded>
    </ActivityLayout>
  );
}
