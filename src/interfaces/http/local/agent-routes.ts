import { filterAgents, listAgents, runtimeNames } from "../../../app/agents.ts";
import type { App } from "../../../app/app.ts";
import { readUntriedGuardStatus } from "../../../app/guard-status.ts";
import { requireWord } from "../../../base/mod.ts";
import { AgentListSchema, AgentsQuerySchema, GuardStatusListSchema } from "../../../contracts/mod.ts";
import { defineRoute, type Route } from "../mod.ts";

export function agentRoutes(app: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "agents",
      summary: "List the agents, with their permission modes, MCP servers, skills, plugins and hooks",
      path: "/api/v1/agents",
      query: AgentsQuerySchema,
      response: AgentListSchema,
      async handle({ query: { runtime: typed, permissions_off: permissionsOff } }) {
        const all = await listAgents(app);
        const runtime = typed === undefined ? typed : requireWord("runtime", typed, runtimeNames(all));
        return filterAgents(all, { runtime, permissionsOff });
      },
    }),
    defineRoute({
      method: "GET",
      role: "read",
      name: "guardStatus",
      summary: "Say whether the guard is set up in each agent, without running its hook",
      path: "/api/v1/guard/status",
      response: GuardStatusListSchema,
      handle: () => readUntriedGuardStatus(app.config),
    }),
  ];
}
