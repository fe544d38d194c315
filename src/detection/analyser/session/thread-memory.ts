/**
 * An agent and its sub-agents work on the same files and tell each other what they see, so they have one `Memory`. Only
 * what belongs to a shell, or to a call in progress, is kept for each of them.
 */
import type { Memory } from "./memory.ts";

const OWN_FIELDS = ["cwd", "asksPassword", "typing", "variables", "open"] as const;

/** A sub-agent's own part of the memory. The main agent's part is in the `Memory` itself. */
export type ThreadMemory = Pick<Memory, (typeof OWN_FIELDS)[number]>;

export function newThreadMemory(): ThreadMemory {
  return { variables: [], open: [] };
}

function swapField<Name extends keyof ThreadMemory>(a: ThreadMemory, b: ThreadMemory, name: Name): void {
  [a[name], b[name]] = [b[name], a[name]];
}

/** Runs `work` on the memory as a sub-agent sees it, and updates both parts. Without `own`, it is the main agent. */
export function withThreadMemory<T>(shared: Memory, own: ThreadMemory | undefined, work: (memory: Memory) => T): T {
  if (!own) return work(shared);
  for (const name of OWN_FIELDS) swapField(shared, own, name);
  try {
    return work(shared);
  } finally {
    for (const name of OWN_FIELDS) swapField(shared, own, name);
  }
}

/**
 * For a thread that is found to be a sub-agent only after some of its events were analysed: adds what it knows to the
 * shared memory, and returns its own part.
 */
export function joinMemory(shared: Memory, separate: Memory): ThreadMemory {
  const own = newThreadMemory();
  for (const name of OWN_FIELDS) swapField(separate, own, name);
  for (const [name, value] of Object.entries(separate)) {
    const known: unknown = Reflect.get(shared, name);
    if (Array.isArray(known) && Array.isArray(value)) Reflect.set(shared, name, [...value, ...known]);
    else if (!OWN_FIELDS.some((field) => field === name)) Reflect.set(shared, name, known ?? value);
  }
  return own;
}
