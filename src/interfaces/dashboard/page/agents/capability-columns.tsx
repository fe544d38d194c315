/** The columns of the tables of servers, skills, plugins and hooks. */
import type { ComponentChildren, JSX } from "preact";
import { counted } from "../../../../base/text/counted.ts";
import { visible } from "../../../../base/text/visible.ts";
import type { AgentHook, AgentPlugin, AgentSkill, McpServer } from "../../../../contracts/mod.ts";
import { projectName } from "../../../../findings/session-title.ts";
import { callsUrl } from "../activity/query.ts";
import { ExpandableText } from "../ui/expandable-text.tsx";
import { humanize } from "../ui/format.ts";
import { Link, ObjectLink } from "../ui/link.tsx";
import type { Column } from "../ui/table.tsx";
import { Tag } from "../ui/tags.tsx";
import { Time } from "../ui/time.tsx";

type Capability = Pick<AgentHook, "name" | "scope" | "configured" | "enabled" | "project" | "file" | "plugin">;
export type OfAgent<Item> = Item & { runtime: string };

/** A name with its marks, then `children`, then the file that sets it. */
export function CapabilityCell({ item, children }: { item: Capability; children?: ComponentChildren }): JSX.Element {
  const { name, configured, enabled, file, plugin } = item;
  const source = [plugin && `From the plugin ${plugin}`, file].filter(Boolean).join(" · ");
  return (
    <>
      <strong>{visible(name)}</strong> {!configured && <Tag tone="medium">In no settings that were read</Tag>}
      {configured && !enabled && <Tag>Disabled</Tag>}
      {children}
      <div class="muted small">{visible(source)}</div>
    </>
  );
}

export const SCOPE_COLUMN: Column<Pick<Capability, "scope" | "project">> = {
  name: "Scope",
  cell: ({ scope, project }) => (
    <span title={visible(project ?? "")}>
      {humanize(scope)} {project ? <span class="muted">{visible(projectName(project) ?? project)}</span> : "scope"}
    </span>
  ),
};

/** `findText` gives the text that finds an item's calls, if any one text does. */
function usageColumn<Item extends AgentSkill>(findText: (item: Item) => string | undefined): Column<OfAgent<Item>> {
  function cell(item: OfAgent<Item>): JSX.Element {
    const { runtime, calls, sessions, last_used } = item;
    if (calls === 0) return <span class="muted">No use seen</span>;
    const [text, label] = [findText(item), counted(calls, "call")];
    return (
      <>
        {text ? <Link to={callsUrl({ runtime, text })}>{label}</Link> : label} in {counted(sessions, "session")}
        <div class="muted small">
          Last <Time at={last_used} />
        </div>
      </>
    );
  }
  return { name: "Use", cell };
}

/** Some agents record a tool's name without its server's, so calls are found by the tool. */
export const SERVER_USE = usageColumn<McpServer>(({ tools }) => (tools.length === 1 ? tools[0] : undefined));
export const SKILL_USE = usageColumn<AgentSkill>(({ name }) => name);
export const PLUGIN_USE = usageColumn<AgentPlugin>(() => undefined);

function Detail({ label, children }: { label: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="row small">
      <span class="muted">{label}:</span> {children}
    </div>
  );
}

/** `npm:name@1.2.0` is a version, and `npm:@scope/name` a package. */
function toPackageId(name: string): string {
  return `${/[^:]@/.test(name) ? "pkgver" : "pkg"}:${name}`;
}

export function renderServer(server: OfAgent<McpServer>): JSX.Element {
  const { runtime, command, url, package: packageName, env, headers, tools } = server;
  return (
    <CapabilityCell item={server}>
      {(command || url) && <ExpandableText text={command ?? url ?? ""} code />}
      {packageName && (
        <Detail label="Package">
          <ObjectLink id={toPackageId(packageName)} name={packageName} />
        </Detail>
      )}
      {env.length > 0 && <Detail label="Environment">{visible(env.join(", "))}</Detail>}
      {headers.length > 0 && <Detail label="Headers">{visible(headers.join(", "))}</Detail>}
      {tools.length > 0 && (
        <Detail label="Tools called">
          {tools.map((tool) => (
            <Link key={tool} to={callsUrl({ runtime, text: tool })}>
              {visible(tool)}
            </Link>
          ))}
        </Detail>
      )}
    </CapabilityCell>
  );
}
