import type { AgentList } from "../../../../contracts/mod.ts";
import { type Resource, useResource } from "../data/use-resource.ts";

/** Each request reads the agents' settings files, so it is repeated less often than others. */
export function useAgents(): Resource<AgentList> {
  return useResource<AgentList>("/agents", { refreshMs: 60_000 });
}
