/** Narrows the list of sessions with the filters of the activity search. */
import type { Store } from "../../db/mod.ts";
import {
  type ActivityFilter,
  findSessionFamily,
  findSessionsInProject,
  foldText,
  forEachCall,
  type Snapshot,
  withSnapshot,
} from "./activity/mod.ts";
import type { SessionFilter } from "./sessions.ts";

/** A shorter text is more likely a word, and would match IDs by chance. */
const MIN_ID_PREFIX = 8;

function findRowsWithCalls(snapshot: Snapshot, filter: ActivityFilter): number[] {
  const rows = new Set<number>();
  forEachCall(snapshot, filter, (_time, _runtime, session) => rows.add(session));
  return [...rows];
}

/** The sessions with this text in their key, at the start of their ID, or in what is stored of a prompt in the period. */
function findRowsWithText({ sqlite }: Store, text: string, { since, until }: ActivityFilter): Set<number> {
  const texts = sqlite.query<{ id: number; said: string }, [text: string, since: number, until: number, like: string]>(
    `SELECT id, key AS said FROM sessions WHERE key IS NOT NULL
     UNION ALL
     SELECT id, session FROM sessions WHERE length(?1) >= ${MIN_ID_PREFIX} AND instr(lower(session), ?1) = 1
     UNION ALL
     SELECT session_id, summary FROM events INDEXED BY prompts_by_thread CROSS JOIN threads ON threads.id = thread_id
     WHERE kind = 'prompt' AND tool <> 'runtime' AND time >= ?2 AND time < ?3 AND summary LIKE ?4`,
  );
  const [wanted, rows] = [foldText(text.trim()), new Set<number>()];
  // SQLite ignores the case of ASCII only, so it just rules out the prompts that lack the longest such word.
  const [longest = ""] = wanted.match(/[a-z0-9]+/g)?.sort((a, b) => b.length - a.length) ?? [];
  for (const { id, said } of texts.iterate(wanted, since ?? -Infinity, until ?? Infinity, `%${longest}%`)) {
    if (!rows.has(id) && foldText(said).includes(wanted)) rows.add(id);
  }
  return rows;
}

/**
 * A filter on calls keeps the sessions that made such a call. Any other also keeps those that made no call at all. The
 * text may be in such a call, or in the session's own words.
 */
export function toSessionFilter(store: Store, home: string, { text, ...filter }: ActivityFilter): SessionFilter {
  const { host, path, tool, outcomes, guard, runtime, project, session, since, until } = filter;
  const withCalls = (wanted: ActivityFilter): number[] =>
    withSnapshot(store, home, (snapshot) => findRowsWithCalls(snapshot, wanted));
  const [first, ...others] = [
    ...(project ? [findSessionsInProject(store, project, home)] : []),
    ...(session ? [findSessionFamily(store, session)] : []),
  ];
  const rows =
    host || path || tool || outcomes || guard
      ? withCalls(filter)
      : first && [...first.keys()].filter((row) => first[row] && others.every((other) => other[row]));
  if (!text?.trim()) return { runtime, since, until, rows };
  const withText = findRowsWithText(store, text, filter);
  const bySaying = rows?.filter((row) => withText.has(row)) ?? withText;
  return { runtime, since, until, rows: [...bySaying, ...withCalls({ ...filter, text })] };
}
