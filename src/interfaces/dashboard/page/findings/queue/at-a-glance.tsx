/** What the first page says besides its findings: the everyday questions, each leading to its answer. */
import type { JSX } from "preact";
import { counted } from "../../../../../base/text/counted.ts";
import type { SessionsPage } from "../../../../../contracts/finding-api.ts";
import type { ActivityPage, RollupPage, SecretList } from "../../../../../contracts/mod.ts";
import { projectName } from "../../../../../findings/session-title.ts";
import { useAgents } from "../../agents/use-agents.ts";
import { type Resource, useResource } from "../../data/use-resource.ts";
import { formatNames } from "../../ui/format.ts";
import { Section } from "../../ui/layout.tsx";
import { Link } from "../../ui/link.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { Tone } from "../../ui/tags.tsx";

const REFRESH = { refreshMs: 60_000 };
const MAX_NAMES = 3;

interface Answer {
  figure: string;
  detail: string;
  tone?: Tone | false;
}

function Card<Data>(props: { title: string; to: string; of: Resource<Data>; answer(data: Data): Answer }): JSX.Element {
  const { title, to, of } = props;
  const pending: Answer = { figure: of.error ? "Unavailable" : "…", detail: "" };
  const { figure, detail, tone } = of.data ? props.answer(of.data) : pending;
  return (
    <Link to={to} class={`card glance-card${tone ? ` tone-${tone}` : ""}`}>
      <span class="muted">{title}</span>
      <strong>{figure}</strong>
      <span class="muted small clipped">{detail}</span>
    </Link>
  );
}

function listNames(names: (string | undefined)[]): string {
  return formatNames([...new Set(names.filter((name) => name !== undefined))], MAX_NAMES);
}

/** The size of a list of which only the first page has loaded. */
function countPage(page: { items: unknown[]; next_cursor: string | null }, noun: string): string {
  return (page.next_cursor ? "Over " : "") + counted(page.items.length, noun);
}

export function AtAGlance({ secrets }: { secrets: Resource<SecretList> }): JSX.Element {
  const agents = useAgents();
  return (
    <Section title="Your agents at a glance" aside={<Link to="/report">Make a report</Link>}>
      <div class="glance-cards">
        <Card
          title="Keys to rotate"
          to="/secrets"
          of={secrets}
          answer={({ counts, secrets, sessions_read }) => ({
            figure: counted(counts.open, "key"),
            detail:
              formatNames(
                secrets.map(({ title }) => title),
                MAX_NAMES,
                counts.open,
              ) || `In ${counted(sessions_read, "session")}`,
            tone: counts.open > 0 && "high",
          })}
        />
        <Card
          title="What ran in the last 7 days"
          to="/activity/sessions?since=7d"
          of={useResource<SessionsPage>("/sessions?since=7d&limit=100", REFRESH)}
          answer={(page) => ({
            figure: countPage(page, "session"),
            detail: listNames(page.items.map(({ project }) => projectName(project))),
          })}
        />
        <Card
          title="Hosts contacted in the last 7 days"
          to="/activity/hosts?since=7d"
          of={useResource<RollupPage>(`/activity/hosts?since=7d&limit=${MAX_NAMES}`, REFRESH)}
          answer={({ items, total, total_new }) => ({
            figure: counted(total, "host") + (total_new > 0 ? `, ${total_new} new` : ""),
            detail: formatNames(
              items.map(({ name }) => name),
              MAX_NAMES,
              total,
            ),
          })}
        />
        <Card
          title="Blocked by the guard in the last 7 days"
          to="/activity?guard=blocked&since=7d"
          of={useResource<ActivityPage>("/activity/search?guard=blocked&since=7d&limit=100", REFRESH)}
          answer={(page) => ({
            figure: countPage(page, "call"),
            detail:
              page.items.length === 0
                ? "It blocks only where it is installed"
                : listNames(page.items.map(({ project }) => projectName(project))),
          })}
        />
        <Card
          title="MCP servers"
          to="/agents"
          of={agents}
          answer={(list) => {
            const servers = list.agents.flatMap(({ mcp_servers }) => mcp_servers);
            return {
              figure: `${counted(servers.length, "server")}, ${servers.filter(({ calls }) => calls > 0).length} used`,
              detail: listNames(servers.map(({ name }) => name)),
            };
          }}
        />
        <Card
          title="Permissions off"
          to="/agents"
          of={agents}
          answer={(list) => {
            const off = list.agents.filter(({ permissions_off }) => permissions_off);
            return {
              figure: `${off.length} of ${counted(list.agents.length, "agent")}`,
              detail: listNames(off.map(({ name }) => name)),
              tone: off.length > 0 && "high",
            };
          }}
        />
      </div>
    </Section>
  );
}

export function KeysToRotateNotice({ count }: { count: number }): JSX.Element | null {
  if (count === 0) return null;
  return (
    <Notice tone="high">
      {counted(count, "key")} reached a model or a transcript. <Link to="/secrets">See which to rotate</Link>
    </Notice>
  );
}
