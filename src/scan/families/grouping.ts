/** Works out which transcripts belong to one family: an agent and its sub-agents, at any depth. */
import type { Store } from "../../../db/mod.ts";
import type { SessionRef } from "../../contracts/mod.ts";
import { cleanName } from "../clean.ts";
import { findStoredParents, isSubagent } from "./lineage.ts";

export interface Candidate {
  session: SessionRef;
  /** Another ID that its session may have. */
  namedAfter?: string;
}

/**
 * The families that have a sub-agent among these candidates, each in the order given. Sessions that reuse a key fall
 * into one group, which does no harm: a group only decides the order of reading.
 */
export function groupFamilies<T extends Candidate>(store: Store, candidates: T[]): T[][] {
  if (!candidates.some(({ session }) => isSubagent(session))) return [];
  const links = new Map<string, string>();
  const climbed = new Set<string>();

  function groupOf(runtime: string, name: string): string {
    const first = `${runtime} ${cleanName(name)}`;
    let group = first;
    for (let next = links.get(group); next !== undefined; next = links.get(group)) group = next;
    if (group !== first) links.set(first, group);
    return group;
  }

  function join(runtime: string, name: string, other: string): void {
    const [from, to] = [groupOf(runtime, name), groupOf(runtime, other)];
    if (from !== to) links.set(from, to);
  }

  // The sessions between a sub-agent and the top of its family may have nothing new, and so not be candidates.
  function joinAncestors(runtime: string, parent: string): void {
    const waiting = [cleanName(parent)];
    for (const name of waiting) {
      if (climbed.has(`${runtime} ${name}`)) continue;
      climbed.add(`${runtime} ${name}`);
      for (const above of findStoredParents(store, runtime, name)) {
        join(runtime, name, above);
        waiting.push(above);
      }
    }
  }

  for (const { session, namedAfter } of candidates) {
    const { runtime, id, key, parent, spawned } = session;
    for (const other of [key, namedAfter, spawned ? parent : undefined]) if (other) join(runtime, id ?? "", other);
    if (spawned && parent) joinAncestors(runtime, parent);
  }
  const groups = Map.groupBy(candidates, ({ session }) => groupOf(session.runtime, session.id ?? ""));
  return [...groups.values()].filter((group) => group.some(({ session }) => isSubagent(session)));
}
