import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Agent, AgentList, McpServer } from "../../../../contracts/mod.ts";
import { pageUrl } from "../data/page-urls.ts";
import { withQuery } from "../data/url.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { Page, Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { type Column, Table } from "../ui/table.tsx";
import { Time } from "../ui/time.tsx";
import { AgentGaps, AgentTags } from "./agent-labels.tsx";
import { type OfAgent, renderServer, SCOPE_COLUMN, SERVER_USE } from "./capability-columns.tsx";
import { useAgents } from "./use-agents.ts";

function renderAgent(agent: Agent): JSX.Element {
  const { runtime, name, version, mcp_servers, skills, plugins, hooks } = agent;
  const lists = Object.entries({ "MCP server": mcp_servers, skill: skills, plugin: plugins, hook: hooks });
  const counts = lists.filter(([, items]) => items.length > 0).map(([noun, items]) => counted(items.length, noun));
  return (
    <>
      <Link to={pageUrl.agent(runtime)}>{visible(name)}</Link> <span class="muted">{visible(version ?? "")}</span>
      <div class="muted small">{counts.join(" · ") || "No servers, skills, plugins or hooks found"}</div>
    </>
  );
}

function renderModes(agent: Agent): JSX.Element {
  const { permission_mode, sandbox_mode } = agent;
  const modes = [`Mode: ${permission_mode ?? "not recorded"}`, sandbox_mode && `Sandbox: ${sandbox_mode}`];
  return (
    <>
      <AgentTags agent={agent} />
      <div class="muted small">{visible(modes.filter(Boolean).join(" · "))}</div>
    </>
  );
}

function renderSessions({ runtime, sessions, last_seen }: Agent): JSX.Element {
  if (sessions === 0) return <span class="muted">No session read</span>;
  return (
    <>
      <Link to={withQuery("/activity/sessions", { runtime })}>{counted(sessions, "session")}</Link>
      <div class="muted small">
        Last <Time at={last_seen} />
      </div>
    </>
  );
}

const COLUMNS: Column<Agent>[] = [
  { name: "Agent", kind: "main", cell: renderAgent },
  { name: "Permissions", cell: renderModes },
  { name: "Use", cell: renderSessions },
];

function AgentTables({ list: { agents, homes } }: { list: AgentList }): JSX.Element {
  const searched = homes.length > 0 && visible(`Settings were read from ${homes.join(", ")}.`);
  if (agents.length === 0) {
    return (
      <EmptyState title="No agent was found" command="secops live PATH">
        {searched} If your agents keep their files elsewhere, run:
      </EmptyState>
    );
  }
  const servers = agents
    .flatMap(({ runtime, mcp_servers }) => mcp_servers.map((server) => ({ ...server, runtime })))
    .toSorted((a, b) => b.calls - a.calls);
  const used = servers.filter(({ calls }) => calls > 0).length;
  return (
    <div class="stack stacked-rows">
      <AgentGaps agents={agents} />
      <Table label="Agents" rows={agents} columns={COLUMNS} />
      <Section title="MCP servers" aside={servers.length > 0 && `${used} of ${servers.length} used`}>
        <Table<OfAgent<McpServer>>
          label="MCP servers"
          rows={servers}
          columns={[
            { name: "Server", kind: "main", cell: renderServer },
            { name: "Agent", cell: ({ runtime }) => visible(sourceDisplayName(runtime)) },
            SCOPE_COLUMN,
            SERVER_USE,
          ]}
          empty={<p class="muted">None is in the settings that were read, and no stored call used one.</p>}
        />
      </Section>
      <p class="muted small">{searched} Nothing was started to learn this.</p>
    </div>
  );
}

export function AgentsPage(): JSX.Element {
  return (
    <Page title="Agents" subtitle="The agents on this machine, what they can do, and what they really used">
      <Loaded resource={useAgents()}>{(list) => <AgentTables list={list} />}</Loaded>
    </Page>
  );
}
