/** What the `agents` commands print. */

import { counted, visible } from "../../../base/mod.ts";
import type { Agent, AgentHook, AgentList, AgentSkill, McpServer } from "../../../contracts/mod.ts";
import { countSessionsOff, mayHideFlags } from "../../../findings/mod.ts";
import type { Result } from "../result.ts";
import { paint, type Screen, wrapIndented } from "../terminal/mod.ts";
import { labelledLines, section, suggestions, type ViewOptions } from "./parts.ts";
import { tableLines } from "./table.ts";
import { formatMinute } from "./times.ts";

type Capability = AgentSkill | AgentHook;

const when = (time: string | null): string => (time ? formatMinute(time) : "-");

function table(screen: Screen, title: string, heading: string[], rows: string[][]): string[] {
  return rows.length === 0 ? [] : section(screen, title, tableLines(screen, heading, rows));
}

function describeScope({ configured, scope, enabled, plugin }: Capability): string {
  if (!configured) return "not configured";
  return [scope, plugin && `plugin ${plugin}`, !enabled && "disabled"].filter(Boolean).join(", ");
}

/** Where the permissions are off, if that is not the mode that is shown. */
function describePermissions(agent: Agent): string {
  const { permission_mode: mode, permissions_off: isOff, session_modes: ranWith, modes } = agent;
  if (mayHideFlags(agent)) return `${mode}, flags not seen`;
  if (!isOff) return mode ?? "-";
  const offSessions = ranWith.filter(({ off }) => off);
  const offSettings = modes.filter(({ off, kind }) => off && kind === "permission");
  const isShown =
    offSessions.some((each) => each.mode.split(", ")[0] === mode) || offSettings.some(({ value }) => value === mode);
  if (isShown || offSessions.length + modes.filter(({ off }) => off).length === 0) return `OFF (${mode})`;
  const sessions = countSessionsOff(agent);
  if (sessions === 0 && modes.some(({ kind }) => kind === "exception")) return `${mode}, OFF by a rule`;
  return `${mode}, OFF in ${sessions > 0 ? counted(sessions, "session") : "some settings"}`;
}

const useCells = ({ calls, sessions, last_used }: AgentSkill): string[] => [`${calls}`, `${sessions}`, when(last_used)];

function agentRow(agent: Agent): string[] {
  const seen = agent.watched ? when(agent.last_seen) : "not watched";
  return [agent.runtime, agent.version ?? "-", `${agent.sessions}`, seen, describePermissions(agent)];
}

function countRow({ runtime, mcp_servers, skills, plugins, hooks }: Agent): string[] {
  const count = (items: Capability[]): string => `${items.filter(({ configured }) => configured).length}`;
  return [runtime, ...[mcp_servers, skills, plugins, hooks].map(count)];
}

function serverRow(runtime: string, server: McpServer): string[] {
  const { name, calls, package: packageName, url, command } = server;
  return [runtime, name, describeScope(server), `${calls}`, packageName ?? url ?? command ?? "-"];
}

/** What the answer leaves out. */
function gapLines(screen: Screen, agents: Agent[], scanned: boolean): string[] {
  const gaps = agents.flatMap(({ name, problem, unread }) => [
    ...(problem ? [`${name} is not watched: ${problem}`] : []),
    ...unread.map(({ file, reason }) => `Cannot read ${file}: ${reason}`),
  ]);
  const silent = agents.filter(mayHideFlags);
  if (silent.length > 0)
    gaps.push(
      `The sessions of ${silent.map(({ name }) => name).join(", ")} record no permission mode, so a flag that switches permissions off is not seen.`,
    );
  if (!scanned) gaps.push("No scan has read anything yet, so sessions and use are not counted.");
  return section(
    screen,
    "Not covered",
    gaps.flatMap((gap) => wrapIndented(screen, "  ", visible(gap))),
  );
}

/** `all` is the list before it was filtered, since an agent that is left out may not have been seen fully. */
export function agentListResult(list: AgentList, all: Agent[], view: ViewOptions): Result {
  const { agents, homes, scanned } = list;
  const { screen } = view;
  const heading = ["RUNTIME", "VERSION", "SESSIONS", "LAST SEEN", "PERMISSIONS"];
  const servers = agents.flatMap(({ runtime, mcp_servers }) => mcp_servers.map((server) => serverRow(runtime, server)));
  const [first] = agents;
  return {
    value: list,
    view: () => [
      ...(first ? tableLines(screen, heading, agents.map(agentRow)) : []),
      ...table(screen, "Configured", ["RUNTIME", "SERVERS", "SKILLS", "PLUGINS", "HOOKS"], agents.map(countRow)),
      ...table(screen, "MCP servers", ["RUNTIME", "SERVER", "SCOPE", "CALLS", "RUNS"], servers),
      ...(all.length > 0 ? gapLines(screen, all, scanned) : []),
      ...(first ? suggestions(view, [["agents", "show", first.runtime], ...(scanned ? [] : [["live"]])]) : []),
    ],
    hint: () =>
      !first && visible(`No agent ${all.length > 0 ? "matches" : "was found"}. Looked in ${homes.join(", ")}.`),
  };
}

function serverLines(server: McpServer, screen: Screen): string[] {
  const { name, calls, sessions, last_used, tools } = server;
  const values = {
    Runs: server.command,
    URL: server.url,
    Package: server.package,
    Variables: server.env.join(", "),
    Headers: server.headers.join(", "),
    Project: server.project,
    "Set in": server.file,
    Used:
      calls > 0 ? `${counted(calls, "call")} in ${counted(sessions, "session")}, last ${when(last_used)}` : "no call",
    Tools: tools.join(", "),
  };
  const known = Object.entries(values).flatMap(([label, value]) => (value ? [[label, value]] : []));
  return [visible(`${name} (${describeScope(server)})`), ...labelledLines(screen, Object.fromEntries(known))];
}

function hookLines(hooks: AgentHook[], screen: Screen): string[] {
  return [...Map.groupBy(hooks, (hook) => `${hook.file} (${describeScope(hook)})`)].flatMap(([title, same]) => [
    visible(title),
    ...same.flatMap(({ event, matcher, command }) =>
      wrapIndented(
        screen,
        "  ",
        visible(`${event}${matcher && matcher !== "*" ? ` [${matcher}]` : ""}: ${command ?? ""}`),
      ),
    ),
  ]);
}

export function agentResult(agent: Agent, scanned: boolean, { screen }: ViewOptions): Result {
  const used = ["SCOPE", "CALLS", "SESSIONS", "LAST USED", "FILE"];
  const usedRow = (item: AgentSkill): string[] => [describeScope(item), ...useCells(item), item.file ?? "-"];
  const marked = (value: string, off: boolean): string => (off && value !== "off" ? `${value} (off)` : value);
  return {
    value: agent,
    view: () => [
      paint(screen, "bold", visible(`${agent.name} ${agent.version ?? ""}`.trim())),
      ...labelledLines(screen, {
        Watched: agent.watched ? "yes" : "no",
        Sessions: agent.last_seen ? `${agent.sessions}, last ${when(agent.last_seen)}` : "0",
        Permissions: describePermissions(agent),
        Sandbox: agent.sandbox_mode ?? "-",
      }),
      ...table(
        screen,
        "Modes in its settings",
        ["SETTING", "VALUE", "SCOPE", "FILE"],
        agent.modes.map(({ setting, value, off, scope, file }) => [setting, marked(value, off), scope, file]),
      ),
      ...table(
        screen,
        "Modes that sessions ran with",
        ["MODE", "SESSIONS", "LAST SEEN"],
        agent.session_modes.map(({ mode, off, sessions, last_seen }) => [
          marked(mode, off),
          `${sessions}`,
          when(last_seen),
        ]),
      ),
      ...section(
        screen,
        "MCP servers",
        agent.mcp_servers.flatMap((server) => serverLines(server, screen)),
      ),
      ...table(
        screen,
        "Skills",
        ["SKILL", ...used],
        agent.skills.map((skill) => [skill.name, ...usedRow(skill)]),
      ),
      ...table(
        screen,
        "Plugins",
        ["PLUGIN", "VERSION", ...used],
        agent.plugins.map((plugin) => [plugin.name, plugin.version ?? "-", ...usedRow(plugin)]),
      ),
      ...section(screen, "Hooks", hookLines(agent.hooks, screen)),
      ...gapLines(screen, [agent], scanned),
    ],
  };
}
