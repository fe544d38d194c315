import { and, eq, sql } from "drizzle-orm";
import { incrementCounter, perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import type { SessionRef } from "../contracts/mod.ts";
import { renameSession } from "../findings/mod.ts";
import { cleanIdentity, cleanName } from "./clean.ts";
import { findStoredSession, isSubagent } from "./families/lineage.ts";
import { saveMemory } from "./memories.ts";
import { saveDetails } from "./session-details.ts";
import { rootOf, type Thread, type ThreadNames } from "./thread.ts";

const { sessions, threads } = tables;

const UNIQUE_ID_LENGTH = 20;

const statements = perStore(({ db }) => {
  const { runtime, session, name, id, rootId } = placeholders("runtime", "session", "name", "id", "rootId");
  const isSession = and(eq(sessions.session, session), eq(sessions.runtime, runtime));
  const sessionId = db.select({ id: sessions.id }).from(sessions).where(isSession);
  const isThread = and(eq(threads.runtime, runtime), eq(threads.name, name));
  return {
    session: db.select().from(sessions).where(isSession).prepare(),
    runtimes: db.select({ runtime: sessions.runtime }).from(sessions).where(eq(sessions.session, session)).prepare(),
    inSession: db
      .select({ id: threads.id, rootId: threads.rootId })
      .from(threads)
      .where(and(eq(threads.sessionId, sessionId), isThread))
      .prepare(),
    sessionless: db
      .select({ id: threads.id, rootId: threads.rootId })
      .from(threads)
      .where(and(sql`${threads.sessionId} IS NULL`, isThread))
      .prepare(),
    byId: db
      .select({ runtime: threads.runtime, session: sessions.session, name: threads.name })
      .from(threads)
      .leftJoin(sessions, eq(sessions.id, threads.sessionId))
      .where(eq(threads.id, id))
      .prepare(),
    saveSession: db
      .insert(sessions)
      .values({
        ...placeholders("runtime", "session", "key", "parent"),
        ...placeholders("firstSeen", "lastSeen", "toolCalls", "lastRun", "revision"),
      })
      .onConflictDoUpdate({
        target: [sessions.session, sessions.runtime],
        set: {
          key: sql`coalesce(${sessions.key}, excluded.key)`,
          parent: sql`coalesce(${sessions.parent}, excluded.parent)`,
          firstSeen: sql`min(${sessions.firstSeen}, excluded.first_seen)`,
          lastSeen: sql`max(${sessions.lastSeen}, excluded.last_seen)`,
          toolCalls: sql`${sessions.toolCalls} + excluded.tool_calls`,
          lastRun: sql`max(${sessions.lastRun}, excluded.last_run)`,
          revision: sql`excluded.revision`,
        },
      })
      .returning({ id: sessions.id })
      .prepare(),
    insert: db
      .insert(threads)
      .values(placeholders("runtime", "sessionId", "name"))
      .returning({ id: threads.id })
      .prepare(),
    adopt: db
      .update(threads)
      .set({ sessionId: sql`${sql.placeholder("sessionId")}`, name: "" })
      .where(eq(threads.id, id))
      .prepare(),
    setRoot: db
      .update(threads)
      .set({ rootId: sql`${rootId}` })
      .where(eq(threads.id, id))
      .prepare(),
    moveFamily: db
      .update(threads)
      .set({ rootId: sql`${rootId}` })
      .where(eq(threads.rootId, id))
      .prepare(),
  };
});

/** The threads that one commit touches. */
export class PendingThreads {
  readonly #store: Store;
  readonly #byName = new Map<string, Thread>();
  #last: { ref: SessionRef; thread: Thread } | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  /** `time` is that of the event being read. */
  get(ref: SessionRef, time: number): Thread {
    const thread = this.#last && isSameThread(this.#last.ref, ref) ? this.#last.thread : this.#find(ref);
    if (ref.key) thread.key ??= cleanName(ref.key);
    if (ref.parent) thread.parent ??= cleanName(ref.parent);
    if (ref.details) thread.details = ref.details;
    if (!thread.root && isSubagent(ref)) {
      const parent = ref.thread === "" ? this.#findParent(thread, time) : this.get({ ...ref, thread: "" }, time);
      // Sessions can name each other as parents.
      if (rootOf(parent) !== thread) thread.root = rootOf(parent);
    }
    return thread;
  }

  /** The runtime that has a session of this ID: `assumed`, unless only another has. A short ID could be any runtime's. */
  findRuntime(session: string, assumed: string): string {
    if (session.length < UNIQUE_ID_LENGTH) return assumed;
    const pending = [...this.#byName.values()].filter((thread) => thread.session === session);
    const known = [...statements(this.#store).runtimes.all({ session }), ...pending].map(({ runtime }) => runtime);
    return known.includes(assumed) ? assumed : (known[0] ?? assumed);
  }

  /** Stores the threads, their sessions and their analyser state, in the caller's transaction. */
  save(run: number, isExport: boolean): void {
    const { insert, adopt, setRoot, moveFamily } = statements(this.#store);
    const all = [...this.#byName.values()];
    const roots = new Set(all.filter(({ id, added }) => id !== undefined || added).map(rootOf));
    // A main thread may have no events yet, and then it is a sub-agent's that store its session.
    for (const thread of [...all.filter(({ added }) => added), ...all.filter(({ added }) => !added)]) {
      const sessionId = this.#saveSession(thread, run);
      if (sessionId !== null) saveDetails(this.#store, sessionId, { ...thread, isExport });
      if (thread.isAdopted && thread.id !== undefined && sessionId !== null) adopt.run({ id: thread.id, sessionId });
      if (thread.id !== undefined || !(thread.added || roots.has(thread))) continue;
      const names =
        thread.session !== null && sessionId === null ? standInNames(thread.runtime, thread.session) : thread;
      thread.id = insert.get({ ...names, sessionId }).id;
    }
    for (const thread of all) {
      const { id, root, storedRootId, isAdopted } = thread;
      if (id === undefined) continue;
      saveMemory(this.#store, id, thread);
      const rootId = root && rootOf(root).id;
      if (rootId === undefined || rootId === storedRootId) continue;
      setRoot.run({ id, rootId });
      if (isAdopted) moveFamily.run({ id, rootId });
    }
  }

  #find(ref: SessionRef): Thread {
    const session = ref.id === null ? null : cleanIdentity(ref.id);
    const thread = this.#load({ runtime: cleanIdentity(ref.runtime), session, name: cleanIdentity(ref.thread) });
    this.#last = { ref, thread };
    return thread;
  }

  #load(names: ThreadNames): Thread {
    const known = this.#byName.get(fullName(names));
    if (known) return known;
    const { runtime, session, name } = names;
    const { inSession, sessionless, session: storedSession, byId } = statements(this.#store);
    const stored = (session === null ? sessionless : inSession).get({ runtime, session, name });
    const isNewSession = !stored && session !== null && !storedSession.get({ runtime, session });
    const standIn = !stored && session !== null && name === "" ? this.#takeStandIn(runtime, session) : undefined;
    const thread: Thread = standIn
      ? Object.assign(standIn, { session, name, isNewSession, isAdopted: true })
      : { runtime, session, name, key: null, parent: null, id: stored?.id, isNewSession, added: undefined };
    this.#byName.set(fullName(names), thread);
    const root = stored?.rootId ? byId.get({ id: stored.rootId }) : undefined;
    if (root) Object.assign(thread, { root: this.#load(root), storedRootId: stored?.rootId });
    return thread;
  }

  /** The main thread of the session that spawned this one, or a stand-in if nothing of that has been read. */
  #findParent({ runtime, parent }: Thread, time: number): Thread {
    const name = parent ?? "";
    let found = findStoredSession(this.#store, { runtime, name, time });
    for (const { session, key, added, isNewSession, ...other } of this.#byName.values()) {
      if (other.runtime !== runtime || session === null || !isNewSession || !added) continue;
      const isLatest = key === name && added.from <= time && added.from >= (found?.firstSeen ?? 0);
      if (session === name || isLatest) found = { session, firstSeen: added.from };
    }
    return this.#load(found ? { runtime, session: found.session, name: "" } : standInNames(runtime, name));
  }

  /** If this session's sub-agents were read first, the thread that has stood in for it becomes its main thread. */
  #takeStandIn(runtime: string, session: string): Thread | undefined {
    const names = standInNames(runtime, session);
    if (!this.#byName.has(fullName(names)) && !statements(this.#store).sessionless.get({ ...names })) return undefined;
    const standIn = this.#load(names);
    this.#byName.delete(fullName(names));
    return standIn;
  }

  #saveSession({ runtime, session, key, parent, added }: Thread, run: number): number | null {
    if (session === null) return null;
    const store = this.#store;
    const stored = statements(store).session.get({ runtime, session });
    // A second copy of a transcript may have no new events and still supply the session's key.
    const named = stored?.key === null && key !== null;
    if (named) renameSession(store, { runtime, session, key });
    if (!added && !named) return stored?.id ?? null;
    return statements(store).saveSession.get({
      runtime,
      session,
      key,
      parent,
      firstSeen: added?.from ?? stored?.firstSeen,
      lastSeen: added?.to ?? stored?.lastSeen,
      toolCalls: added?.toolCalls ?? 0,
      lastRun: added?.hasNewEvents ? run : 0,
      revision: incrementCounter(store, "revision"),
    }).id;
  }
}

/**
 * Gives a new revision to the sessions of stored events that have changed, so that the projection and matching see
 * them.
 */
export function bumpSessionRevisions(store: Store, changed: { seq: number }[]): void {
  if (changed.length === 0) return;
  const owners = store.sqlite
    .query<{ id: number }, [string]>(
      `SELECT DISTINCT session_id AS id FROM json_each(?) j CROSS JOIN events ON seq = j.value
       CROSS JOIN threads ON threads.id = thread_id WHERE session_id IS NOT NULL`,
    )
    .all(JSON.stringify(changed.map(({ seq }) => seq)));
  const revise = store.sqlite.query("UPDATE sessions SET revision = ? WHERE id = ?");
  for (const { id } of owners) revise.run(incrementCounter(store, "revision"), id);
}

function isSameThread(a: SessionRef, b: SessionRef): boolean {
  return a.id === b.id && a.thread === b.thread && a.runtime === b.runtime;
}

function fullName({ runtime, session, name }: ThreadNames): string {
  return JSON.stringify([runtime, session, name]);
}

function standInNames(runtime: string, parent: string): ThreadNames {
  return { runtime, session: null, name: `parent ${parent}` };
}
