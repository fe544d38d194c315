/** Loads and stores the analyser's memory. A family's is stored with its root, and a sub-agent's own part with it. */
import { eq, sql } from "drizzle-orm";
import { perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import {
  joinMemory,
  type Memory,
  newMemory,
  newThreadMemory,
  type ThreadMemory,
  withThreadMemory,
} from "../detection/analyser/mod.ts";
import { rootOf, type Thread } from "./thread.ts";

const { analyserMemories } = tables;

const statements = perStore(({ db }) => ({
  load: db
    .select()
    .from(analyserMemories)
    .where(eq(analyserMemories.threadId, sql.placeholder("threadId")))
    .prepare(),
  save: db
    .insert(analyserMemories)
    .values(placeholders("threadId", "memory"))
    .onConflictDoUpdate({ target: analyserMemories.threadId, set: { memory: sql`excluded.memory` } })
    .prepare(),
}));

/** Runs `work` on the memory as this thread sees it. */
export function withMemory<T>(store: Store, thread: Thread, work: (memory: Memory) => T): T {
  const root = rootOf(thread);
  root.memory ??= load<Memory>(store, root) ?? newMemory();
  if (root !== thread && !thread.ownMemory) {
    const own = thread.memory ?? load<ThreadMemory>(store, thread) ?? newThreadMemory();
    thread.ownMemory = isWhole(own) ? joinMemory(root.memory, own) : own;
  }
  return withThreadMemory(root.memory, thread.ownMemory, work);
}

/** Runs `work` on the memory of what the family's OTLP export has shown. */
export function withExportMemory<T>(store: Store, thread: Thread, work: (memory: Memory) => T): T {
  return withMemory(store, rootOf(thread), (memory) => {
    memory.exported ??= { ...newMemory(), promptsUnseen: true };
    return work(memory.exported);
  });
}

/** Call it in the transaction that stores the thread's events. */
export function saveMemory(store: Store, threadId: number, { memory, ownMemory }: Thread): void {
  const changed = ownMemory ?? memory;
  if (changed) statements(store).save.run({ threadId, memory: JSON.stringify(changed) });
}

function isWhole(memory: ThreadMemory): memory is Memory {
  return "files" in memory;
}

function load<T>(store: Store, { id }: Thread): T | undefined {
  const stored = id === undefined ? undefined : statements(store).load.get({ threadId: id });
  return stored && JSON.parse(stored.memory);
}
