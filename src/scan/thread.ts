import type { SessionDetails } from "../contracts/mod.ts";
import type { Memory, ThreadMemory } from "../detection/analyser/mod.ts";

export interface ThreadNames {
  runtime: string;
  session: string | null;
  name: string;
}

/** A thread's state until the next commit. It is dropped then, so memory does not grow with the number of threads. */
export interface Thread extends ThreadNames {
  key: string | null;
  parent: string | null;
  /** What its latest event said of the session, not yet redacted. */
  details?: SessionDetails;
  /** Unset until the thread is first stored. */
  id: number | undefined;
  /** Nothing of its session was stored before this commit. */
  isNewSession: boolean;
  /** For a sub-agent, the top of its family. */
  root?: Thread;
  storedRootId?: number;
  /** Until now it stood in for a parent of which nothing had been read. */
  isAdopted?: boolean;
  /** Its family's memory, unless it is a sub-agent. Unset until an event is analysed. */
  memory?: Memory;
  /** A sub-agent's own part of the memory. */
  ownMemory?: ThreadMemory;
  /** What this commit adds. `hasNewEvents` is false if `--since` deferred all of it. */
  added: { toolCalls: number; from: number; to: number; hasNewEvents: boolean } | undefined;
}

/** The top of a thread's family, which may be the thread itself. */
export function rootOf(thread: Thread): Thread {
  return thread.root ? rootOf(thread.root) : thread;
}
