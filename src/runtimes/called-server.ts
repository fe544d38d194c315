/** Finds the configured MCP server that a call went to. */
import { isWithin } from "../base/files/mod.ts";
import { CONFIGURATION_FORMATS } from "./configuration-formats.ts";
import { OPENCLAW } from "./openclaw/runtime-name.ts";
import type { Origin } from "./shared/configuration/types.ts";
import { isMcpToolName } from "./shared/tools/mcp-name.ts";

type Named = { name: string } & Partial<Pick<Origin, "project" | "plugin" | "enabled">>;

export interface CalledServer<Server> {
  /** Undefined if none of that name is configured. */
  server: Server | undefined;
  /** As the call spells it. */
  name: string;
  tool: string;
}

/** Runtimes replace the characters that a model's API refuses in a tool's name, each in its own way. */
function normalise(name: string): string {
  return name
    .toLowerCase()
    .replace(/[^a-z\d]+/g, "_")
    .replace(/^_|_$/g, "");
}

/** Of several of one name, the one that a session in this project gets. */
export function chooseForProject<Item extends Named>(items: Item[], project: string | null): Item | undefined {
  const rank = (item: Item): number => {
    const applies = item.project === undefined ? 2 : project !== null && isWithin(project, item.project) ? 3 : 0;
    return applies + (applies > 0 && item.enabled !== false ? 2 : 0);
  };
  return items.toSorted((a, b) => rank(b) - rank(a))[0];
}

/** `servers` are those of the call's runtime, and `tool` is the stored name. Undefined if it is no MCP tool. */
export function findCalledServer<Server extends Named>(
  servers: readonly Server[],
  { runtime, tool, project }: { runtime: string; tool: string; project: string | null },
): CalledServer<Server> | undefined {
  if (!isMcpToolName(tool) && !(runtime === OPENCLAW && tool.includes("__"))) return undefined;
  const joined = tool.replace(/^mcp__/, "");
  const [recorded = joined, ...rest] = joined.split("__");
  const isGuess = CONFIGURATION_FORMATS.get(runtime)?.joinsToolNames;
  const separators = [...joined.matchAll(isGuess ? /[_-]+/g : /__/g)].reverse();
  for (const { index, 0: separator } of [...separators, { index: joined.length, 0: "" }]) {
    const name = joined.slice(0, index);
    if (index < recorded.length) continue;
    const spellings = ({ name, plugin }: Server): string[] => (plugin ? [name, `plugin_${plugin}_${name}`] : [name]);
    const alike = servers.filter((server) => spellings(server).some((each) => normalise(each) === normalise(name)));
    const exact = alike.filter((server) => server.name === name);
    const server = chooseForProject(exact.length > 0 ? exact : alike, project);
    if (server) return { server, name, tool: joined.slice(index + separator.length) };
  }
  return { server: undefined, name: recorded, tool: rest.join("__") };
}
