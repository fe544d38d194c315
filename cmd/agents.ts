import { defineCommand } from "citty";
import { filterAgents, listAgents, runtimeNames } from "../src/app/agents.ts";
import { SecopsError } from "../src/base/mod.ts";
import { defineTool, parseWord, runTool } from "../src/interfaces/cli/mod.ts";
import { defineOntologyRead } from "../src/interfaces/cli/ontology-read.ts";
import { agentListResult, agentResult } from "../src/interfaces/cli/views/agent-views.ts";
import { serverLocationHint, serverLocationLines } from "../src/interfaces/cli/views/server-locations.ts";
import { locateServer } from "../src/ontology/mod.ts";

const list = defineTool({
  description: "List the agents, with their permission modes, MCP servers, skills, plugins and hooks",
  args: {
    runtime: { type: "string", valueHint: "NAME", description: "Only this runtime" },
    "permissions-off": { type: "boolean", description: "Only agents that run commands without asking" },
  },
  async run(args, context) {
    const all = await listAgents(context);
    const ofRuntime = filterAgents(all, {
      runtime: args.runtime === undefined ? undefined : parseWord(args.runtime, runtimeNames(all), "runtime"),
    });
    const shown = filterAgents(ofRuntime, { permissionsOff: args["permissions-off"] || undefined });
    return agentListResult(shown, ofRuntime.agents, context.view);
  },
});

const show = defineTool({
  description: "Show what one agent is configured with, where that is set, and how much it was used",
  args: { runtime: { type: "positional", required: true, description: "Such as claude-code" } },
  async run(args, context) {
    const all = await listAgents(context);
    const runtime = parseWord(args.runtime, runtimeNames(all), "runtime");
    const { agents, homes, scanned } = filterAgents(all, { runtime });
    if (!agents[0]) throw new SecopsError(`Cannot show ${runtime}: nothing of it was found in ${homes.join(", ")}`);
    return agentResult(agents[0], scanned, context.view);
  },
});

const where = defineOntologyRead({
  description: "Show which machines have an MCP server, and which sessions called it",
  args: {
    server: { type: "positional", required: true, description: "Its name on any machine, its package or its domain" },
  },
  read: (reader, { server }) => locateServer(reader, server),
  view: serverLocationLines,
  hint: serverLocationHint,
});

export const agents = defineCommand({
  meta: { description: "See which agents are here, and what they can do" },
  subCommands: { list, show, where },
});

if (import.meta.main) await runTool(agents, "agents");
