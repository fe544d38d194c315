/** Listing the agents on this machine, and what they can do. */
import type { Store } from "../../db/mod.ts";
import { formatTime } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import type { Agent, AgentList } from "../contracts/mod.ts";
import { agentName, configurationPlaces } from "../findings/mod.ts";
import {
  type AgentConfiguration,
  findAgentsWithoutReader,
  findInstalledRuntimes,
  programVersion,
  RUNTIMES,
  readAgentConfiguration,
  type UnwatchedAgent,
} from "../runtimes/mod.ts";
import { cleanName, cleanPath, describeCapabilities } from "./agents/capabilities.ts";
import { countSessions, describeModes, readSessionGroups, type SessionGroup } from "./agents/modes.ts";
import { readUsage, type Usage } from "./agents/usage.ts";
import { checkWatched } from "./agents/watched.ts";
import type { App } from "./app.ts";
import { findExistingStore } from "./existing-store.ts";

export interface AgentFilter {
  runtime?: string;
  permissionsOff?: boolean;
}

interface Evidence {
  store: Store | undefined;
  config: Config;
  configuration: AgentConfiguration;
  groups: SessionGroup[];
  usage: Usage;
}

/** Settings are read now, and use comes from the store. It works before any scan, and creates no store. */
export async function listAgents(app: App): Promise<AgentList> {
  const { config } = app;
  const store = findExistingStore(app);
  const places = configurationPlaces(store, config);
  const configuration = readAgentConfiguration(places);
  const groups = store ? readSessionGroups(store) : [];
  const usage: Usage = store ? readUsage(store, configuration.items) : new Map();
  const present = new Set([
    ...[...groups, ...configuration.items, ...configuration.modes, ...configuration.unread].map(
      ({ runtime }) => runtime,
    ),
    ...(await findInstalledRuntimes(config)),
  ]);
  const agents: Agent[] = [];
  for (const runtime of new Set([...RUNTIMES.map(({ name }) => name), ...present])) {
    if (present.has(runtime) || configuration.installed.has(runtime))
      agents.push(await describeAgent(runtime, { store, config, configuration, groups, usage }));
  }
  const unsupported = Map.groupBy(findAgentsWithoutReader(configuration.homes), ({ agent }) => agent);
  agents.push(
    ...[...unsupported.values()].flatMap(([first]) => (first ? describeUnsupported(first, configuration) : [])),
  );
  return {
    agents,
    homes: configuration.homes.map(cleanPath),
    scanned: groups.length > 0 || Boolean(places.paths?.length),
  };
}

/** The names that can be asked for: those of the runtimes that are read, and of any other in the list. */
export function runtimeNames({ agents }: AgentList): string[] {
  return [...new Set([...RUNTIMES.map(({ name }) => name), ...agents.map(({ runtime }) => runtime)])];
}

export function filterAgents(list: AgentList, { runtime, permissionsOff }: AgentFilter): AgentList {
  const matches = (agent: Agent): boolean =>
    (runtime ?? agent.runtime) === agent.runtime && (permissionsOff ?? agent.permissions_off) === agent.permissions_off;
  return { ...list, agents: list.agents.filter(matches) };
}

async function describeAgent(runtime: string, evidence: Evidence): Promise<Agent> {
  const { store, config, configuration, usage } = evidence;
  const own = <Row extends { runtime: string }>(rows: Row[]): Row[] => rows.filter((row) => row.runtime === runtime);
  const groups = own(evidence.groups);
  const watch = await checkWatched(store, config, runtime);
  // Sessions may also come over OTLP, with no file to find.
  const watched = watch.isRead || (groups.length > 0 && !watch.problem);
  const version =
    groups.find((group) => group.version)?.version ??
    watch.version ??
    programVersion(runtime, config) ??
    configuration.installed.get(runtime);
  return {
    runtime,
    name: agentName(runtime),
    version: version ? cleanName(version) : null,
    watched,
    problem: watched ? null : (watch.problem ?? "no transcript of it was found"),
    sessions: countSessions(groups),
    last_seen: groups[0] ? formatTime(groups[0].time) : null,
    ...describeModes(runtime, configuration, groups),
    ...describeCapabilities(new Set(own([...configuration.items, ...usage.keys()])), usage),
    unread: own(configuration.unread).map(({ file, reason }) => ({ file: cleanPath(file), reason: cleanPath(reason) })),
  };
}

function describeUnsupported({ agent, path, reason }: UnwatchedAgent, configuration: AgentConfiguration): Agent {
  const runtime = agent.toLowerCase().replaceAll(" ", "-");
  return {
    ...{ runtime, name: agent, version: null, watched: false, problem: `${cleanPath(path)}: ${reason}` },
    ...{
      sessions: 0,
      last_seen: null,
      ...describeModes(runtime, configuration, []),
      ...describeCapabilities([], new Map()),
      unread: [],
    },
  };
}
