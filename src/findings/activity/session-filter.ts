/** The sessions that a filter lets through, as arrays with a 1 at the row of each. */
import type { Store } from "../../../db/mod.ts";
import { findWord, requireWord } from "../../base/mod.ts";
import { RUNTIME_NAMES } from "../../contracts/mod.ts";
import { findSession } from "../sessions.ts";
import { findHome, restAfter, toStoredPath } from "./blocks/mod.ts";
import { spellPath } from "./paths.ts";

function emptySet({ sqlite }: Store): Uint8Array {
  return new Uint8Array(Number(sqlite.query("SELECT max(id) FROM sessions").values()[0]?.[0]) + 1);
}

/** Row 0 is for the calls outside any session. */
function findByProject(store: Store, accepts: (project: string | null) => boolean): Uint8Array {
  const found = emptySet(store);
  found[0] = Number(accepts(null));
  const projects = store.sqlite.query<{ project: string | null; ids: string }, []>(
    "SELECT project, json_group_array(id) AS ids FROM sessions GROUP BY project",
  );
  for (const { project, ids } of projects.all()) {
    if (accepts(project)) for (const id of JSON.parse(ids) as number[]) found[id] = 1;
  }
  return found;
}

export function findSessionsByHome(store: Store, isHome: (home: string | undefined) => boolean): Uint8Array {
  return findByProject(store, (project) => isHome(findHome(project)));
}

/** A project is given by its path, by a folder above it, or by the names of folders in its path in any letter case. */
export function findSessionsInProject(store: Store, typed: string, ownHome: string): Uint8Array {
  const path = spellPath(typed);
  const inHome = restAfter(path, "~") ?? restAfter(path, ownHome);
  return findByProject(store, (project) => {
    if (project === null) return false;
    if (!/^[/~]/.test(path)) return `/${project}/`.toLowerCase().includes(`/${path.toLowerCase()}/`);
    if (restAfter(project, path) !== undefined) return true;
    const spellings = [toStoredPath(project, project) ?? "", `~${restAfter(project, ownHome) ?? "?"}`];
    return inHome !== undefined && spellings.some((stored) => restAfter(stored, `~${inHome}`) !== undefined);
  });
}

/** The runtimes that secops reads, and any other that has sent it calls. */
export function listRuntimes({ sqlite }: Store): string[] {
  const stored = sqlite.query<{ runtime: string }, []>("SELECT DISTINCT runtime FROM threads").all();
  return [...new Set([...Object.keys(RUNTIME_NAMES), ...stored.map(({ runtime }) => runtime)])];
}

/** A guess such as "claude" is an error, since an empty answer would say that it did nothing. */
export function requireRuntime(store: Store, typed: string): string {
  return findWord(typed, Object.keys(RUNTIME_NAMES)) ?? requireWord("runtime", typed, listRuntimes(store));
}

/** The session, and those of its sub-agents that have sessions of their own. A fork is not one of them. */
export function findSessionFamily(store: Store, typed: string): Uint8Array {
  const { id, runtime } = findSession(store, typed);
  const family = store.sqlite.query<{ id: number }, [session: string, runtime: string]>(
    `WITH RECURSIVE
       own AS (SELECT id, session, key FROM sessions WHERE session = ?1 AND runtime = ?2),
       spawned AS MATERIALIZED (
         SELECT DISTINCT sessions.id, session, key, parent FROM threads CROSS JOIN sessions ON sessions.id = session_id
         WHERE name = '' AND root_id IN (SELECT coalesce(root_id, id) FROM threads WHERE session_id = (SELECT id FROM own))),
       family AS (
         SELECT * FROM own
         UNION SELECT spawned.id, spawned.session, spawned.key FROM family, spawned WHERE parent IN (family.session, family.key))
     SELECT id FROM family`,
  );
  const found = emptySet(store);
  for (const member of family.all(id, runtime)) found[member.id] = 1;
  return found;
}
