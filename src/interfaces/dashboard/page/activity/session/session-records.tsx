/** The findings, secrets and sub-agents of one session. */
import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import { visible } from "../../../../../base/text/visible.ts";
import type { FindingsPage, SessionSecrets, SessionsPage } from "../../../../../contracts/finding-api.ts";
import type { AgentSession } from "../../data/agent-sessions.ts";
import { pageUrl } from "../../data/page-urls.ts";
import { useQuery, withQuery } from "../../data/url.ts";
import { useResource } from "../../data/use-resource.ts";
import { SecretStateTag, secretLabel } from "../../secrets/secret-labels.tsx";
import { Section } from "../../ui/layout.tsx";
import { Link } from "../../ui/link.tsx";
import { ItemList } from "../../ui/lists.tsx";
import { Loaded } from "../../ui/loaded.tsx";
import { SessionLink } from "../../ui/session-link.tsx";
import { Pager } from "../../ui/table.tsx";
import { SeverityLabel, StateTag } from "../../ui/tags.tsx";

const PAGE_SIZE = 10;

/** The path of one page of a list, whose cursor is in the URL parameter `name`. */
function useListPath(name: string, filter: Record<string, string>, path = `/${name}`): string {
  const [query] = useQuery();
  return withQuery(path, { ...filter, limit: PAGE_SIZE, cursor: query[name] });
}

export function SessionFindings({ session }: { session: AgentSession }): JSX.Element {
  const page = useResource<FindingsPage>(useListPath("findings", { session: session.id }));
  return (
    <Section title="Findings">
      <Loaded resource={page}>
        {({ items, next_cursor }) => (
          <>
            <ItemList items={items} empty="None.">
              {({ id, title, severity, status }) => (
                <>
                  <Link to={pageUrl.finding(id)}>{visible(title)}</Link>
                  <div class="row">
                    <SeverityLabel severity={severity} /> <StateTag state={status} />
                  </div>
                </>
              )}
            </ItemList>
            <Pager name="findings" next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function ExposedSecrets({ session }: { session: AgentSession }): JSX.Element {
  const page = useResource<SessionSecrets>(
    useListPath("secrets", {}, `/sessions/${encodeURIComponent(session.id)}/secrets`),
  );
  return (
    <Section title="Exposed secrets">
      <Loaded resource={page}>
        {({ items, next_cursor }) => (
          <>
            <ItemList items={items} empty="None.">
              {(secret) => (
                <div class="item-row">
                  <Link to={pageUrl.secret(secret.id)}>{secretLabel(secret)}</Link>
                  <SecretStateTag secret={secret} />
                </div>
              )}
            </ItemList>
            <Pager name="secrets" next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}

export function SubAgents({ session }: { session: AgentSession }): JSX.Element | null {
  const page = useResource<SessionsPage>(useListPath("sessions", { parent: session.id }));
  if (page.data ? page.data.items.length === 0 : !page.error) return null;
  return (
    <Section title="Sub-agents">
      <Loaded resource={page}>
        {({ items, next_cursor }) => (
          <>
            <ItemList items={items}>
              {(child) => (
                <>
                  <SessionLink id={child.id} session={child} />
                  <div class="row muted">
                    {counted(child.tool_calls, "call")} {child.severity && <SeverityLabel severity={child.severity} />}
                  </div>
                </>
              )}
            </ItemList>
            <Pager name="sessions" next={next_cursor} />
          </>
        )}
      </Loaded>
    </Section>
  );
}
