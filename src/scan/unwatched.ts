import type { Store } from "../../db/mod.ts";
import type { Discovery, UnwatchedAgent } from "../runtimes/mod.ts";
import { cleanLocator } from "./clean.ts";
import { listSourceLocations } from "./source-locations.ts";

/** The agents that a discovery leaves out, except those that another scan of this store reads in other places. */
export function listUnwatched(store: Store | undefined, { unwatched = [], looked }: Discovery): UnwatchedAgent[] {
  if (unwatched.length === 0) return [];
  const elsewhere = (store ? listSourceLocations(store) : []).filter(({ place }) => !looked.includes(place));
  return unwatched
    .filter(({ runtime }) => runtime === null || !elsewhere.some(({ runtimes }) => runtime in runtimes))
    .map((agent) => ({ ...agent, path: cleanLocator(agent.path) }));
}

export function describeUnwatched({ agent, path, reason }: UnwatchedAgent): string {
  return `${agent} is installed in ${path}, and is not watched: ${reason}`;
}
