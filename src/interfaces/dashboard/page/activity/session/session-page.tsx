import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { SessionView } from "../../../../../contracts/finding-api.ts";
import { useAgentSessions } from "../../data/agent-sessions.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { useQuery, withQuery } from "../../data/url.ts";
import { useResource } from "../../data/use-resource.ts";
import { formatNumber } from "../../ui/format.ts";
import { Page, Section, TwoColumns } from "../../ui/layout.tsx";
import { Link } from "../../ui/link.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { PropertyList } from "../../ui/property-list.tsx";
import { SessionLink, sessionLabel } from "../../ui/session-link.tsx";
import { sourceDisplayName } from "../../ui/source-display-name.ts";
import { Time } from "../../ui/time.tsx";
import { ExposedSecrets, SessionFindings, SubAgents } from "./session-records.tsx";
import { SessionTimeline } from "./session-timeline.tsx";

const PARENT = { label: "Sessions", to: "/activity/sessions" };
const EVENTS_PER_PAGE = 100;

function SessionDetails({ session }: { session: SessionView }): JSX.Element {
  const { id, runtime, runtime_version, project, model, permission_mode, parent } = session;
  const known = useAgentSessions([parent]);
  return (
    <Section title="Details">
      <PropertyList
        properties={{
          Agent: (
            <>
              <Link to={pageUrl.agent(runtime)}>{visible(sourceDisplayName(runtime))}</Link>{" "}
              {visible(runtime_version ?? "")}
            </>
          ),
          Project: project && <Link to={withQuery(PARENT.to, { project })}>{visible(project)}</Link>,
          Model: model && visible(model),
          Permissions: permission_mode && visible(permission_mode),
          "Started by": parent && <SessionLink id={parent} session={known.get(parent)} />,
          Started: <Time at={session.first_seen} exact />,
          "Last active": <Time at={session.last_seen} exact />,
          Calls: formatNumber(session.tool_calls),
          Touched: (
            <div class="row">
              {["hosts", "files", "tools", "packages"].map((rollup) => (
                <Link key={rollup} to={withQuery(`/activity/${rollup}`, { session: id })}>
                  {rollup}
                </Link>
              ))}
            </div>
          ),
          ID: <code>{visible(id)}</code>,
        }}
      />
    </Section>
  );
}

export function SessionPage({ id }: { id: string }): JSX.Element {
  const [{ cursor }] = useQuery();
  const path = withQuery(`/sessions/${encodeURIComponent(id)}`, { limit: EVENTS_PER_PAGE, cursor });
  const page = useResource<SessionView>(path);
  // Only the timeline is replaced while its next page loads.
  const last = useRef(page.data);
  last.current = page.data ?? last.current;
  const session = last.current;
  if (!session) {
    return (
      <Page title="Session" parent={PARENT}>
        <Loaded resource={page}>{() => null}</Loaded>
      </Page>
    );
  }
  const subtitle = (
    <span>
      {visible(sourceDisplayName(session.runtime))} · {counted(session.tool_calls, "call")} ·{" "}
      {counted(session.findings, "finding")} · <Time at={session.last_seen} />
    </span>
  );
  const side = (
    <>
      <SessionDetails session={session} />
      <SessionFindings session={session} />
      <ExposedSecrets session={session} />
      <SubAgents session={session} />
    </>
  );
  return (
    <Page title={sessionLabel(session.id, session)} parent={PARENT} subtitle={subtitle}>
      <div class="session-columns">
        <TwoColumns side={side}>
          <SessionTimeline id={session.id} page={page} />
        </TwoColumns>
      </div>
    </Page>
  );
}
