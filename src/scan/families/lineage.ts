/** What the store knows of which session started which. A parent is named by its ID or by its key. */
import { perStore, type Store } from "../../../db/mod.ts";
import type { SessionRef } from "../../contracts/mod.ts";

const statements = perStore(({ sqlite }) => ({
  parents: sqlite.prepare<{ parent: string }, [runtime: string, name: string]>(
    `SELECT DISTINCT parent FROM sessions CROSS JOIN threads ON session_id = sessions.id
     WHERE (session = ?2 OR key = ?2) AND sessions.runtime = ?1 AND name = '' AND root_id IS NOT NULL
       AND parent IS NOT NULL`,
  ),
  named: sqlite.prepare<StoredSession, [runtime: string, name: string, time: number]>(
    `SELECT session, first_seen AS firstSeen FROM sessions
     WHERE (session = ?2 OR (key = ?2 AND first_seen <= ?3)) AND runtime = ?1
     ORDER BY session = ?2 DESC, first_seen DESC LIMIT 1`,
  ),
}));

export interface StoredSession {
  session: string;
  firstSeen: number;
}

export function isSubagent({ id, thread, parent, spawned }: SessionRef): boolean {
  return id !== null && (thread !== "" || (spawned === true && parent !== undefined));
}

/** The parents of the sub-agents that have this ID or key. */
export function findStoredParents(store: Store, runtime: string, name: string): string[] {
  return statements(store)
    .parents.all(runtime, name)
    .map(({ parent }) => parent);
}

/** A key is reused when its session is reset, so it means the latest session that had begun at that time. */
export function findStoredSession(
  store: Store,
  { runtime, name, time }: { runtime: string; name: string; time: number },
): StoredSession | undefined {
  return statements(store).named.get(runtime, name, time) ?? undefined;
}
