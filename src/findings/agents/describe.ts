/** Turns what is configured into the listing. */
import { redact } from "../../base/redact/mod.ts";
import type { Agent } from "../../contracts/mod.ts";
import { type AgentConfiguration, type ConfiguredItem, RUNTIMES } from "../../runtimes/mod.ts";

const UNUSED = { calls: 0, sessions: 0, last_used: null };

function describeItem({ name, scope, enabled, project, file, plugin }: ConfiguredItem) {
  return {
    name: redact(name),
    scope,
    configured: true,
    enabled,
    project: project ?? null,
    file,
    plugin: plugin ?? null,
  };
}

export function describeAgents(configuration: AgentConfiguration): Agent[] {
  return RUNTIMES.flatMap(({ name: runtime, displayName }) => {
    const items = configuration.items.filter((item) => item.runtime === runtime);
    const modes = configuration.modes.filter((mode) => mode.runtime === runtime);
    if (items.length + modes.length === 0) return [];
    const mode = modes.findLast(({ project }) => project === undefined)?.value ?? null;
    return {
      runtime,
      name: displayName,
      version: null,
      watched: true,
      problem: null,
      sessions: 0,
      last_seen: null,
      permission_mode: mode,
      default_permission_mode: mode,
      sandbox_mode: null,
      permissions_off: modes.some(({ off }) => off),
      modes: modes.map(({ kind, setting, value, off, scope, project = null, file }) => ({
        kind,
        setting,
        value,
        off,
        scope,
        project,
        file,
      })),
      session_modes: [],
      mcp_servers: items.flatMap((item) =>
        item.kind !== "mcp_server"
          ? []
          : {
              ...describeItem(item),
              ...UNUSED,
              transport: item.transport,
              command: redact(item.argv.join(" ")) || null,
              url: redact(item.url ?? "") || null,
              package: null,
              env: item.env,
              headers: item.headers,
              tools: [],
            },
      ),
      skills: items.flatMap((item) => (item.kind !== "skill" ? [] : { ...describeItem(item), ...UNUSED })),
      plugins: [],
      hooks: items.flatMap((item) =>
        item.kind !== "hook"
          ? []
          : {
              ...describeItem(item),
              event: item.event,
              matcher: item.matcher ?? null,
              type: item.type,
              command: redact(item.command ?? "") || null,
            },
      ),
      unread: configuration.unread.flatMap(({ file, reason, ...of }) =>
        of.runtime === runtime ? { file, reason } : [],
      ),
    };
  });
}
