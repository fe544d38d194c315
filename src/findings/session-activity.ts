/** Narrows the list of sessions with the filters of the activity search. */
import type { Store } from "../../db/mod.ts";
import {
  type ActivityFilter,
  findSessionFamily,
  findSessionsInProject,
  forEachCall,
  type Snapshot,
  withSnapshot,
} from "./activity/mod.ts";
import type { SessionFilter } from "./sessions.ts";

function findRowsWithCalls(snapshot: Snapshot, filter: ActivityFilter): number[] {
  const rows = new Set<number>();
  forEachCall(snapshot, filter, (_time, _runtime, session) => rows.add(session));
  return [...rows];
}

/** A filter on calls keeps the sessions that made such a call. Any other also keeps those that made no call at all. */
export function toSessionFilter(store: Store, home: string, filter: ActivityFilter): SessionFilter {
  const { text, host, path, tool, outcomes, guard, runtime, project, session, since, until } = filter;
  if (text || host || path || tool || outcomes || guard) {
    return { rows: withSnapshot(store, home, (snapshot) => findRowsWithCalls(snapshot, filter)) };
  }
  const [first, ...others] = [
    ...(project ? [findSessionsInProject(store, project, home)] : []),
    ...(session ? [findSessionFamily(store, session)] : []),
  ];
  const rows = first && [...first.keys()].filter((row) => first[row] && others.every((other) => other[row]));
  return { runtime, since, until, rows };
}
