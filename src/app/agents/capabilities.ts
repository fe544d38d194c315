/** Turns one runtime's servers, skills, plugins and hooks into their listing, redacted. */
import { cleanIdentifier } from "../../base/redact/mod.ts";
import type { Agent, McpServer } from "../../contracts/mod.ts";
import { type ConfiguredItem, redactArguments, redactArgv, redactDefinition } from "../../runtimes/mod.ts";
import { findServerPackage } from "../../supply-chain/mod.ts";
import { describeUse, type UnconfiguredItem, type Usage } from "./usage.ts";

export type Capabilities = Pick<Agent, "mcp_servers" | "skills" | "plugins" | "hooks">;

export const cleanName = (name: string): string => cleanIdentifier(name, 200);
export const cleanPath = (path: string): string => cleanIdentifier(path, 4096);

function cleaned(text: string | undefined, clean: (text: string) => string): string | null {
  return text ? clean(text) : null;
}

function describeOrigin(item: ConfiguredItem | UnconfiguredItem) {
  const name = cleanName(item.name);
  if (!("scope" in item))
    return {
      name,
      scope: "unknown" as const,
      configured: false,
      enabled: true,
      project: null,
      file: null,
      plugin: null,
    };
  const { scope, enabled, project, file, plugin } = item;
  return {
    name,
    scope,
    configured: true,
    enabled,
    project: cleaned(project, cleanPath),
    file: cleanPath(file),
    plugin: cleaned(plugin, cleanName),
  };
}

function describePackage(argv: string[]): string | undefined {
  const found = findServerPackage(redactArguments(argv));
  return found && `${found.ecosystem}:${found.name}${found.version ? `@${found.version}` : ""}`;
}

function describeServer(item: ConfiguredItem | UnconfiguredItem, usage: Usage): McpServer {
  const { transport, argv = [], url, env = [], headers = [] } = "argv" in item ? item : {};
  return {
    ...describeOrigin(item),
    ...describeUse(usage.get(item)),
    transport: cleaned(transport, cleanName),
    command: redactArgv(argv) || null,
    url: cleaned(url, redactDefinition),
    package: argv.length > 0 ? cleaned(describePackage(argv), cleanName) : null,
    env: env.map(cleanName),
    headers: headers.map(cleanName),
    tools: [...(usage.get(item)?.tools ?? [])].sort(),
  };
}

export function describeCapabilities(items: Iterable<ConfiguredItem | UnconfiguredItem>, usage: Usage): Capabilities {
  const found: Capabilities = { mcp_servers: [], skills: [], plugins: [], hooks: [] };
  for (const item of items) {
    const [origin, use] = [describeOrigin(item), describeUse(usage.get(item))];
    if (item.kind === "plugin") found.plugins.push({ ...origin, ...use, version: cleaned(item.version, cleanName) });
    else if (item.kind === "hook") {
      const { event, matcher, type, command } = item;
      found.hooks.push({
        ...origin,
        event: cleanName(event),
        matcher: cleaned(matcher, cleanName),
        type: cleanName(type),
        command: cleaned(command, redactDefinition),
      });
    } else if (item.kind === "skill") found.skills.push({ ...origin, ...use });
    else if (item.kind === "mcp_server") found.mcp_servers.push(describeServer(item, usage));
  }
  return found;
}
