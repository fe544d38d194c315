/** The agents' MCP servers, and which of them are new in the period. */
import type { Store } from "../../../../db/mod.ts";
import { compareText, formatTime } from "../../../base/mod.ts";
import { type Agent, MAX_REPORT_ITEMS, type PeriodReport } from "../../../contracts/mod.ts";
import { type ConfiguredItemRow, listConfiguredItems } from "../../../findings/mod.ts";
import type { Period } from "../period.ts";

type Server = PeriodReport["servers"]["items"][number];

/** What was there at the first scan is not new, since nothing says when it came. */
function changeIn({ since, until = Infinity }: Period, row: ConfiguredItemRow): Server["change"] {
  const isInPeriod = (time: number): boolean => time >= since && time < until;
  if (!row.baseline && isInPeriod(row.firstSeen)) return { kind: "added", time: formatTime(row.firstSeen) };
  if (row.changedAt === null || !isInPeriod(row.changedAt)) return null;
  return { kind: "changed", time: formatTime(row.changedAt) };
}

/** One server that two agents have. It is new if it is new to either. */
function merge(a: Server, b: Server): Server {
  return {
    ...a,
    runtimes: [...a.runtimes, ...b.runtimes],
    last_used: (a.last_used ?? "") > (b.last_used ?? "") ? a.last_used : b.last_used,
    change: a.change?.kind === "added" ? a.change : (b.change ?? a.change),
  };
}

export function gatherServers(store: Store, period: Period, agents: Agent[]): PeriodReport["servers"] {
  const servers = new Map<string, Server>();
  for (const { runtime, mcp_servers } of agents) {
    for (const { name, url, command, last_used, ...server } of mcp_servers) {
      const runs = server.package ?? url ?? command;
      servers.getOrInsert(`${runtime} ${name}`, { name, runtimes: [runtime], runs, last_used, change: null });
    }
  }
  for (const row of listConfiguredItems(store, { includeRemoved: true })) {
    const change = row.kind === "mcp_server" ? changeIn(period, row) : null;
    if (change === null) continue;
    // It may have been removed again.
    const { name, runtime, url, command } = row;
    const unlisted = { name, runtimes: [runtime], runs: url ?? command, last_used: null, change };
    const server = servers.getOrInsert(`${runtime} ${name}`, unlisted);
    if (server.change?.kind !== "added") server.change = change;
  }
  const copies = Map.groupBy(servers.values(), ({ name, runs }) => JSON.stringify([name, runs]));
  const all = Array.from(copies.values(), (same) => same.reduce(merge)).sort(
    (a, b) =>
      compareText(b.change?.time ?? "", a.change?.time ?? "") || compareText(b.last_used ?? "", a.last_used ?? ""),
  );
  const total_new = all.filter(({ change }) => change?.kind === "added").length;
  return { total: all.length, total_new, items: all.slice(0, MAX_REPORT_ITEMS) };
}
