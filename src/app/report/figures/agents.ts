import { compareText } from "../../../base/mod.ts";
import type { Agent, ReportAgent } from "../../../contracts/mod.ts";
import { agentName } from "../../../findings/mod.ts";
import { CONFIGURATION_FORMATS } from "../../../runtimes/mod.ts";
import type { Period } from "../period.ts";
import type { Totals } from "./activity.ts";
import type { GuardState } from "./guard.ts";

/** Sessions that ran with permissions off count only if one has been active since the period began. */
function hasPermissionsOff(agent: Agent, { since }: Period): boolean {
  const { permissions_off, modes, session_modes, default_permission_mode: byDefault, runtime } = agent;
  const sessions = session_modes.filter(({ off }) => off);
  const isSet =
    modes.some(({ kind, off }) => off && kind !== "sandbox") ||
    (byDefault !== null && CONFIGURATION_FORMATS.get(runtime)?.isOff(byDefault));
  if (sessions.length === 0 || isSet) return permissions_off;
  return sessions.some(({ last_seen }) => Date.parse(last_seen) >= since);
}

/** The listed agents, and any other that has sessions in the period. The most calls first. */
export function gatherAgents(
  listed: Agent[],
  period: Period,
  { byRuntime, guards }: { byRuntime: Map<string, Totals>; guards: Map<string, GuardState> },
): ReportAgent[] {
  const runtimes = new Set([...listed.map(({ runtime }) => runtime), ...byRuntime.keys()]);
  const agents = Array.from(runtimes, (runtime): ReportAgent => {
    const agent = listed.find((candidate) => candidate.runtime === runtime);
    return {
      runtime,
      name: agent?.name ?? agentName(runtime),
      version: agent?.version ?? null,
      watched: agent?.watched ?? true,
      ...(byRuntime.get(runtime) ?? { sessions: 0, tool_calls: 0 }),
      permission_mode: agent?.permission_mode ?? null,
      permissions_off: agent !== undefined && hasPermissionsOff(agent, period),
      mcp_servers: agent?.mcp_servers.length ?? 0,
      skills: agent?.skills.length ?? 0,
      plugins: agent?.plugins.length ?? 0,
      hooks: agent?.hooks.length ?? 0,
      guard: guards.get(runtime)?.state ?? null,
      guard_untried: guards.get(runtime)?.isUntried ?? false,
    };
  });
  return agents.sort((a, b) => b.tool_calls - a.tool_calls || compareText(a.runtime, b.runtime));
}
