import { counted } from "../../../base/mod.ts";
import type { PeriodReport, RollupItem } from "../../../contracts/mod.ts";
import { agentName } from "../../../findings/mod.ts";
import { type Block, type Cell, note, paragraph, type Section } from "../document.ts";
import { formatDate, formatDayOfYear, formatList, formatNumber, toLabel } from "../words.ts";
import { boundedTable, code, periodFlags } from "./parts.ts";

function describeCount({ total, total_new }: { total: number; total_new: number }, noun: string): string {
  return counted(total, noun) + (total > 0 ? ` (${total_new === 0 ? "none" : formatNumber(total_new)} new)` : "");
}

function nameRow({ name, ecosystem, calls, sessions, first_seen }: RollupItem): Cell[] {
  return [[code(name), ecosystem ? ` (${ecosystem})` : ""], formatDate(first_seen), sessions, calls];
}

export function newNamesSection(report: PeriodReport): Section {
  const { hosts, packages, servers, activity, reach, since } = report;
  const used =
    activity.tool_calls === 0
      ? "No tool call is stored for this period, so nothing is known of the hosts and packages that agents used."
      : `The agents used, or tried to use, ${describeCount(hosts, "host")} and ${describeCount(packages, "package")}.`;
  const blocks: Block[] = [paragraph(`${used} As of this report, they have ${describeCount(servers, "MCP server")}.`)];
  if (activity.tool_calls > 0 && reach.from !== null && reach.from >= since)
    blocks.push(note("No call is stored from before this period, so all that was used in it counts as new."));

  for (const [rollup, column] of [
    ["hosts", "Host"],
    ["packages", "Package"],
  ] as const) {
    const table = {
      title: `New ${rollup}`,
      columns: [column, "First seen", "Sessions", "Tool calls"],
      rows: report[rollup].new.map(nameRow),
    };
    const all = `activity ${rollup} --new ${periodFlags(report)}`;
    blocks.push(...boundedTable(table, { total: report[rollup].total_new, all }));
  }
  const rows = servers.items.map(({ name, runtimes, runs, last_used, change }): Cell[] => [
    code(name),
    formatList(runtimes.map(agentName)),
    runs === null ? "Not known" : code(runs),
    change ? { label: `${toLabel(change.kind)} on ${formatDayOfYear(change.time)}`, tone: "high" } : "No change seen",
    last_used === null ? "No call seen" : formatDate(last_used),
  ]);
  const table = { title: "MCP servers", columns: ["Server", "Agents", "Runs", "In this period", "Last used"], rows };
  blocks.push(...boundedTable(table, { total: servers.total, all: "agents list" }));
  return { title: "New hosts, packages and servers", blocks };
}
