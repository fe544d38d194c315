import { dirname } from "node:path";
import { and, eq, inArray, isNull, max, sql } from "drizzle-orm";
import { readCursor, type Store, tables } from "../../../../../db/mod.ts";
import { hasExtensionSnapshot } from "../../../../runtimes/mod.ts";
import { tryRealPath } from "../files.ts";

const { events, manifests, threads } = tables;

/**
 * The runtimes' state folders that this store has scanned or inventoried. A scanned folder has a cursor, but cursors
 * are stored under a hash of the path and cannot be listed. So likely paths are tested against them: those that stored
 * records mention, and the target's own parents.
 */
export function knownStateFolders(store: Store, target: string | undefined): string[] {
  const candidates = mentionedFolders(store);
  for (let at = target ?? "/"; at !== "/"; at = dirname(at)) candidates.push(tryRealPath(at) ?? at);
  const scanned = candidates.filter((path) => hasExtensionSnapshot(path, (name) => readCursor(store, name)));
  // The user's own skills folder has a cursor too, but it is not a state folder.
  return [...scanned, ...inventoriedFolders(store)].filter((path) => !path.endsWith("/.agents/skills"));
}

/** The paths in the names of threads without a session, and in the locator of each thread's latest event. */
function mentionedFolders({ db }: Store): string[] {
  const latestEvent = db
    .select({ seq: max(events.seq) })
    .from(events)
    .where(eq(events.threadId, threads.id));
  const latestEvents = db.select({ seq: sql`${latestEvent}` }).from(threads);
  const inThreadNames = db
    .select({ path: sql<string>`substr(${threads.name}, instr(${threads.name}, ' ') + 1)` })
    .from(threads)
    .where(isNull(threads.sessionId));
  const inLocators = db
    .select({ path: sql<string>`substr(${events.locator}, 1, instr(${events.locator}, '/agents/') - 1)` })
    .from(events)
    .where(inArray(events.seq, latestEvents));
  return inThreadNames
    .union(inLocators)
    .all()
    .map(({ path }) => path);
}

function inventoriedFolders({ db }: Store): string[] {
  return db
    .select({ path: manifests.path })
    .from(manifests)
    .where(and(eq(manifests.format, "openclaw"), isNull(manifests.validTo)))
    .all()
    .map(({ path }) => path);
}
