import { eq, sql } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { type DetectorState, newDetectorState } from "../detection/engine/mod.ts";

const { detectorStates, threads } = tables;

const statements = perStore(({ db }) => {
  const { threadId } = placeholders("threadId");
  return {
    load: db
      .select({ rootId: threads.rootId, state: detectorStates.state })
      .from(threads)
      .leftJoin(detectorStates, eq(detectorStates.threadId, threads.id))
      .where(eq(threads.id, threadId))
      .prepare(),
    save: db
      .insert(detectorStates)
      .values(placeholders("threadId", "state"))
      .onConflictDoUpdate({ target: detectorStates.threadId, set: { state: sql`excluded.state` } })
      .prepare(),
    remove: db.delete(detectorStates).where(eq(detectorStates.threadId, threadId)).prepare(),
  };
});

interface ThreadState {
  /** Shared by the thread's family. */
  state: DetectorState;
  /** The detector's name for a sub-agent. */
  thread?: string;
}

/** The detector's states that one page of events touches. A family's is stored with its root. */
export class PendingStates {
  readonly #store: Store;
  readonly #byThread = new Map<number, ThreadState>();

  constructor(store: Store) {
    this.#store = store;
  }

  get(threadId: number): ThreadState {
    const found = this.#byThread.get(threadId) ?? this.#load(threadId);
    this.#byThread.set(threadId, found);
    return found;
  }

  /** Call it in the transaction that records the page's matches. */
  save(): void {
    const { save, remove } = statements(this.#store);
    for (const [threadId, { state, thread }] of this.#byThread) {
      if (thread === undefined) save.run({ threadId, state: JSON.stringify(state) });
      else remove.run({ threadId });
    }
  }

  #load(threadId: number): ThreadState {
    const stored = statements(this.#store).load.get({ threadId });
    const own: DetectorState = stored?.state ? JSON.parse(stored.state) : newDetectorState();
    if (!stored?.rootId) return { state: own };
    const { state } = this.get(stored.rootId);
    // It has chains of its own if it was evaluated before it was known to be a sub-agent.
    state.chains = { ...own.chains, ...state.chains };
    return { state, thread: String(threadId) };
  }
}
