/** The few figures with which a first scan introduces the machine. */
import { sum } from "drizzle-orm";
import { tables } from "../../../db/mod.ts";
import type { SecretCounts } from "../../contracts/mod.ts";
import { countSessions } from "../../findings/mod.ts";
import { rollUpActivity } from "../activity.ts";
import { listAgents } from "../agents.ts";
import type { App } from "../app.ts";
import { countExposedSecrets } from "../secrets.ts";
import { readGuardStates } from "./figures/guard.ts";

const HOSTS_NAMED = 3;

/** Of all that is stored. Agents and servers are given by name. */
export interface MachineOverview {
  agents: string[];
  sessions: number;
  toolCalls: number;
  hosts: number;
  /** The most called. */
  leadingHosts: string[];
  secrets: SecretCounts;
  servers: string[];
  permissionsOff: string[];
  guard: Record<"active" | "untried" | "broken" | "not_installed", string[]>;
}

export async function gatherOverview(app: App): Promise<MachineOverview> {
  const { store } = app;
  const { agents } = await listAgents(app);
  const hosts = rollUpActivity(app, "hosts", { limit: HOSTS_NAMED });
  const guard: MachineOverview["guard"] = { active: [], untried: [], broken: [], not_installed: [] };
  const states = await readGuardStates(app.config, agents);
  for (const { runtime, name } of agents) {
    const found = states.get(runtime);
    if (found) guard[found.isUntried ? "untried" : found.state].push(name);
  }
  const calls = store.db
    .select({ total: sum(tables.sessions.toolCalls) })
    .from(tables.sessions)
    .get();
  return {
    agents: agents.map(({ name, watched }) => (watched ? name : `${name} (not watched)`)),
    sessions: countSessions(store, {}),
    toolCalls: Number(calls?.total ?? 0),
    hosts: hosts.total,
    leadingHosts: hosts.items.map(({ name }) => name),
    secrets: countExposedSecrets(app),
    servers: [...new Set(agents.flatMap(({ mcp_servers }) => mcp_servers.map(({ name }) => name)))],
    permissionsOff: agents.filter(({ permissions_off }) => permissions_off).map(({ name }) => name),
    guard,
  };
}
