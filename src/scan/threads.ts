import { and, eq, sql } from "drizzle-orm";
import { incrementCounter, perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import type { SessionRef } from "../contracts/mod.ts";
import { type Memory, newMemory } from "../detection/analyser/mod.ts";
import { renameSession } from "../findings/mod.ts";
import { cleanIdentity, cleanName } from "./clean.ts";

const { analyserMemories, sessions, threads } = tables;

/** A thread's state until the next commit. It is dropped then, so memory does not grow with the number of threads. */
export interface Thread {
  runtime: string;
  session: string | null;
  name: string;
  key: string | null;
  parent: string | null;
  /** Unset until the thread is first stored. */
  id: number | undefined;
  /** Nothing of its session was stored before this commit. */
  isNewSession: boolean;
  /** Unset until an event is analysed. */
  memory: Memory | undefined;
  /** What this commit adds. `hasNewEvents` is false if `--since` deferred all of it. */
  added: { toolCalls: number; from: number; to: number; hasNewEvents: boolean } | undefined;
}

const statements = perStore(({ db }) => {
  const { runtime, session, name, threadId } = placeholders("runtime", "session", "name", "threadId");
  const isSession = and(eq(sessions.session, session), eq(sessions.runtime, runtime));
  const sessionId = db.select({ id: sessions.id }).from(sessions).where(isSession);
  const isThread = and(eq(threads.runtime, runtime), eq(threads.name, name));
  return {
    session: db.select().from(sessions).where(isSession).prepare(),
    inSession: db
      .select({ id: threads.id })
      .from(threads)
      .where(and(eq(threads.sessionId, sessionId), isThread))
      .prepare(),
    sessionless: db
      .select({ id: threads.id })
      .from(threads)
      .where(and(sql`${threads.sessionId} IS NULL`, isThread))
      .prepare(),
    memory: db.select().from(analyserMemories).where(eq(analyserMemories.threadId, threadId)).prepare(),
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
    saveMemory: db
      .insert(analyserMemories)
      .values(placeholders("threadId", "memory"))
      .onConflictDoUpdate({ target: analyserMemories.threadId, set: { memory: sql`excluded.memory` } })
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

  get(ref: SessionRef): Thread {
    const thread = this.#last && isSameThread(this.#last.ref, ref) ? this.#last.thread : this.#find(ref);
    if (ref.key) thread.key ??= cleanName(ref.key);
    if (ref.parent) thread.parent ??= cleanName(ref.parent);
    return thread;
  }

  loadMemory(thread: Thread): Memory {
    if (thread.memory) return thread.memory;
    const stored = statements(this.#store).memory.get({ threadId: thread.id ?? null });
    const memory: Memory = stored ? JSON.parse(stored.memory) : newMemory();
    thread.memory = memory;
    return memory;
  }

  /** Stores the threads, their sessions and their analyser state, in the caller's transaction. */
  save(run: number): void {
    const { insert, saveMemory } = statements(this.#store);
    for (const thread of this.#byName.values()) {
      const sessionId = this.#saveSession(thread, run);
      if (thread.id === undefined && thread.added) thread.id = insert.get({ ...thread, sessionId }).id;
      if (thread.id && thread.memory) saveMemory.run({ threadId: thread.id, memory: JSON.stringify(thread.memory) });
    }
  }

  #find(ref: SessionRef): Thread {
    const runtime = cleanIdentity(ref.runtime);
    const session = ref.id === null ? null : cleanIdentity(ref.id);
    const name = cleanIdentity(ref.thread);
    const fullName = JSON.stringify([runtime, session, name]);
    let thread = this.#byName.get(fullName);
    if (!thread) {
      const { inSession, sessionless, session: stored } = statements(this.#store);
      const id = (session === null ? sessionless : inSession).get({ runtime, session, name })?.id;
      const firstSight = id === undefined && session !== null && !stored.get({ runtime, session });
      thread = {
        runtime,
        session,
        name,
        key: null,
        parent: null,
        id,
        isNewSession: firstSight,
        memory: undefined,
        added: undefined,
      };
      this.#byName.set(fullName, thread);
    }
    this.#last = { ref, thread };
    return thread;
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
