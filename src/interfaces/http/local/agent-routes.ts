import { filterAgents, listAgents } from "../../../app/agents.ts";
import type { App } from "../../../app/app.ts";
import { AgentListSchema, AgentsQuerySchema } from "../../../contracts/mod.ts";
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
      handle: async ({ query: { runtime, permissions_off: off } }) =>
        filterAgents(await listAgents(app), { runtime, permissionsOff: off === undefined ? off : off === "true" }),
    }),
  ];
}
