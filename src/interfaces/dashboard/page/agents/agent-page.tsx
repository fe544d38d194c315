import type { JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { Agent, AgentHook, AgentPlugin, ModeSetting } from "../../../../contracts/mod.ts";
import { withQuery } from "../data/url.ts";
import { EmptyState } from "../ui/empty-state.tsx";
import { ExpandableText } from "../ui/expandable-text.tsx";
import { Page, Section } from "../ui/layout.tsx";
import { Link } from "../ui/link.tsx";
import { Loaded } from "../ui/loaded.tsx";
import { PropertyList } from "../ui/property-list.tsx";
import { sourceDisplayName } from "../ui/source-display-name.ts";
import { type Column, Table } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";
import { AgentGaps, AgentTags } from "./agent-labels.tsx";
import {
  CapabilityCell,
  type OfAgent,
  PLUGIN_USE,
  renderServer,
  SCOPE_COLUMN,
  SERVER_USE,
  SKILL_USE,
} from "./capability-columns.tsx";
import { useAgents } from "./use-agents.ts";

const PARENT = { label: "Agents", to: "/agents" };

function renderSetting({ kind, setting, value, off, file }: ModeSetting): JSX.Element {
  return (
    <>
      <code>{visible(`${setting} = ${value}`)}</code>{" "}
      {off && <Tag tone="high">{kind === "sandbox" ? "Sandbox off" : "Permissions off"}</Tag>}
      <div class="muted small">{visible(file)}</div>
    </>
  );
}

function renderPlugin(plugin: AgentPlugin): JSX.Element {
  return (
    <CapabilityCell item={plugin}>
      {plugin.version && <span class="muted"> {visible(plugin.version)}</span>}
    </CapabilityCell>
  );
}

function renderHook(hook: AgentHook): JSX.Element {
  const { event, matcher, command } = hook;
  return (
    <CapabilityCell item={{ ...hook, name: matcher && matcher !== "*" ? `${event}, for ${matcher}` : event }}>
      {command && <ExpandableText text={command} code />}
    </CapabilityCell>
  );
}

function Modes({ agent }: { agent: Agent }): JSX.Element {
  const { default_permission_mode, sandbox_mode, session_modes, modes } = agent;
  const ranWith = session_modes.map(({ mode, off, sessions, last_seen }) => (
    <div key={mode}>
      {visible(mode)} {off && <Tag tone="high">Permissions off</Tag>}{" "}
      <span class="muted">
        {counted(sessions, "session")}, last <Time at={last_seen} />
      </span>
    </div>
  ));
  return (
    <Section title="Permissions and sandbox">
      <PropertyList
        properties={{
          "Default mode": visible(default_permission_mode ?? "Not known"),
          Sandbox: visible(sandbox_mode ?? "Not known"),
          Sessions: ranWith.length > 0 ? ranWith : "No session records its mode",
        }}
      />
      <Table
        label="Settings that choose a mode"
        rows={modes}
        columns={[{ name: "Setting", kind: "main", cell: renderSetting }, SCOPE_COLUMN]}
      />
    </Section>
  );
}

function AgentDetails({ agent }: { agent: Agent }): JSX.Element {
  const section = <Item,>(title: string, items: Item[], columns: Column<OfAgent<Item>>[]): JSX.Element => (
    <Section title={title}>
      <Table
        label={title}
        rows={items.map((item) => ({ ...item, runtime: agent.runtime }))}
        columns={columns}
        empty={<p class="muted">None found.</p>}
      />
    </Section>
  );
  return (
    <div class="stack stacked-rows">
      <AgentGaps agents={[agent]} />
      <Modes agent={agent} />
      {section("MCP servers", agent.mcp_servers, [
        { name: "Server", kind: "main", cell: renderServer },
        SCOPE_COLUMN,
        SERVER_USE,
      ])}
      {section("Skills", agent.skills, [
        { name: "Skill", kind: "main", cell: (skill) => <CapabilityCell item={skill} /> },
        SCOPE_COLUMN,
        SKILL_USE,
      ])}
      {section("Plugins", agent.plugins, [
        { name: "Plugin", kind: "main", cell: renderPlugin },
        SCOPE_COLUMN,
        PLUGIN_USE,
      ])}
      {section("Hooks", agent.hooks, [{ name: "Hook", kind: "main", cell: renderHook }, SCOPE_COLUMN])}
    </div>
  );
}

export function AgentPage({ id }: { id: string }): JSX.Element {
  const list = useAgents();
  const agent = list.data?.agents.find(({ runtime }) => runtime === id);
  const subtitle = agent && (
    <>
      <span>{visible(agent.version ? `Version ${agent.version}` : "Version not known")}</span> ·
      <Link to={withQuery("/activity/sessions", { runtime: id })}>{counted(agent.sessions, "session")}</Link>
      <AgentTags agent={agent} />
    </>
  );
  return (
    <Page title={visible(agent?.name ?? sourceDisplayName(id))} parent={PARENT} subtitle={subtitle}>
      <Loaded resource={list}>
        {() =>
          agent ? (
            <AgentDetails agent={agent} />
          ) : (
            <EmptyState title="Not found">No settings or sessions of this agent were found.</EmptyState>
          )
        }
      </Loaded>
    </Page>
  );
}
