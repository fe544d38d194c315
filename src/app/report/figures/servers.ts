import type { Agent, PeriodReport } from "../../../contracts/mod.ts";

export function gatherServers(agents: Agent[]): PeriodReport["servers"] {
  return { total: agents.flatMap(({ mcp_servers }) => mcp_servers).length, total_new: 0, new: [] };
}
