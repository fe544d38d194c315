import { counted } from "../../../base/mod.ts";
import type { PeriodReport, ReportAgent } from "../../../contracts/mod.ts";
import { type Block, type Cell, type ColumnChart, note, paragraph, type Section, type Span } from "../document.ts";
import { formatDate, formatDayOfYear } from "../words.ts";
import { boundedTable, code } from "./parts.ts";

const PROJECTS_SHOWN = 8;

const GUARD_LABELS: Record<NonNullable<ReportAgent["guard"]>, Span> = {
  active: { label: "Active", tone: "good" },
  broken: { label: "Broken", tone: "critical" },
  not_installed: "Not installed",
};

function guardLabel({ guard, guard_untried }: ReportAgent): Span {
  if (guard === null) return "Not available";
  return guard_untried ? { label: "Untried", tone: "medium" } : GUARD_LABELS[guard];
}

function callsChart({ activity: { buckets, bucket_hours: hours }, agents }: PeriodReport): ColumnChart {
  const active = agents.filter(({ tool_calls }) => tool_calls > 0);
  const [span, unit] = hours === 1 ? ["hour", "Hour"] : hours === 24 ? ["day", "Day"] : [`${hours / 24} days`, "From"];
  const toLabel = (time: string): string => {
    if (hours === 1) return time.slice(11, 13) === "00" ? formatDayOfYear(time) : `${time.slice(11, 13)}:00`;
    return hours <= 7 * 24 ? formatDayOfYear(time) : formatDate(time).replace(/^\d+ /, "");
  };
  return {
    kind: "columns",
    title: `Tool calls per ${span === "7 days" ? "week" : span}`,
    unit,
    series: active.map(({ name }) => name),
    columns: buckets.map(({ since, tool_calls }) => ({
      label: toLabel(since),
      values: active.map(({ runtime }) => tool_calls[runtime] ?? 0),
    })),
  };
}

function agentRow(agent: ReportAgent): Cell[] {
  const { name, version, watched, permission_mode: mode, permissions_off, guard } = agent;
  const extensions = Object.entries({
    "MCP server": agent.mcp_servers,
    skill: agent.skills,
    plugin: agent.plugins,
    hook: agent.hooks,
  }).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  return [
    [name, version ? ` ${version}` : "", ...(watched ? [] : [" ", { label: "Not watched", tone: "high" } as const])],
    agent.sessions,
    agent.tool_calls,
    permissions_off ? { label: "Off", tone: "high" } : (mode ?? "Not known"),
    extensions.join(", ") || (guard === null ? "Not known" : "None found"),
    guardLabel(agent),
  ];
}

export function activitySection(report: PeriodReport): Section {
  const { agents, activity } = report;
  const blocks: Block[] = [
    activity.tool_calls > 0 ? callsChart(report) : paragraph("No tool call is stored for this period."),
  ];
  if (agents.length === 0) blocks.push(paragraph("No agent was found on this machine."));
  else {
    const columns = ["Agent", "Sessions", "Tool calls", "Permissions", "Extensions", "Guard"];
    blocks.push(
      { kind: "table", title: "Agents", columns, rows: agents.map(agentRow) },
      note(
        "Sessions and tool calls are those of the period. The rest is as of this report. Permissions are off if a setting, or a session since the period began, lets the agent act without asking.",
      ),
    );
  }
  const rows = activity.projects
    .slice(0, PROJECTS_SHOWN)
    .map(({ name, sessions, tool_calls }) => [name === null ? "Not recorded" : code(name), sessions, tool_calls]);
  const projects = { title: "Where they worked", columns: ["Project", "Sessions", "Tool calls"], rows };
  blocks.push(
    ...boundedTable(projects, { total: activity.project_count, all: `sessions list --since ${report.since}` }),
  );
  return { title: "Agents and activity", blocks };
}
