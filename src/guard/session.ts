/** What the guard remembers of a session. */

import { fieldsOf, isFields } from "../base/mod.ts";
import { copyMemory, type Memory, newMemory, newThreadMemory, type ThreadMemory } from "../detection/analyser/mod.ts";
import { type DetectorState, newDetectorState } from "../detection/engine/mod.ts";

export const MAX_SESSIONS = 256;
const MAX_SUBAGENTS = 32;

/** That an allowance let a call through. */
export interface AllowedUse {
  code: string;
  /** The hash of the call. */
  call: string;
  time: number;
  /** Hashes of the command lines of the hooks that have let it through. */
  hooks: string[];
}

/** A call that was judged and has no result yet. */
export interface JudgedCall {
  /** Its ID in the analyser's memory and the detector's chains. */
  id: string;
  callId: string;
  blocked: boolean;
  allowed?: AllowedUse;
  /** For a wrapper, the hash of the call inside it, until that call reaches the guard. */
  wraps?: string;
  /** For a call with no ID, hashes of its sub-agent and tool, and of its arguments. */
  signature?: { tool: string; args: string };
}

/** Plain JSON, redacted and of bounded size. The hook saves it to a file, so its field names cannot change. */
export interface Session {
  memory: Memory;
  progress: DetectorState;
  judged: JudgedCall[];
  calls: number;
  /** The sub-agents' own parts of the memory, the one that has been idle longest first. They share the rest. */
  subagents?: [thread: string, memory: ThreadMemory][];
}

export interface SessionStore {
  /** Gives `change` exclusive access to a session, and saves what it changes. */
  update<T>(name: string, change: (session: Session) => T): T;
  end(name: string): void;
}

export function newSession(): Session {
  return { memory: { ...newMemory(), promptsUnseen: true }, progress: newDetectorState(), judged: [], calls: 0 };
}

/** Whether a saved value has the lists and tables that every session has. */
export function isSession(saved: unknown): saved is Session {
  const { memory, progress, judged } = fieldsOf(saved);
  const lists = [judged, ...Object.keys(newMemory()).map((name) => fieldsOf(memory)[name])];
  return lists.every(Array.isArray) && isFields(fieldsOf(progress).chains) && isFields(fieldsOf(progress).counts);
}

/** A copy of a sub-agent's own part of the memory. Undefined for the main agent. */
export function copyThreadMemory({ subagents }: Session, thread: string | undefined): ThreadMemory | undefined {
  if (thread === undefined) return undefined;
  return structuredClone(subagents?.find(([name]) => name === thread)?.[1]) ?? newThreadMemory();
}

export function keepThreadMemory(session: Session, thread: string | undefined, own: ThreadMemory | undefined): void {
  if (thread === undefined || !own) return;
  const others = (session.subagents ?? []).filter(([name]) => name !== thread);
  session.subagents = [...others.slice(1 - MAX_SUBAGENTS), [thread, own]];
}

/** A copy to try a call on. Shallow copies are enough: the analyser and the detector never change a list's items. */
export function copyForTrial(session: Session): Session {
  const { memory, progress } = session;
  const chains = Object.fromEntries(Object.entries(progress.chains).map(([rule, ways]) => [rule, [...ways]]));
  return {
    ...session,
    memory: copyMemory(memory),
    progress: { chains, counts: { ...progress.counts } },
  };
}

/** Past the limit, the session that has been idle longest is forgotten. */
export function sessionsInMemory(): SessionStore {
  const sessions = new Map<string, Session>();
  return {
    update(name, change) {
      const session = sessions.get(name) ?? newSession();
      sessions.delete(name);
      sessions.set(name, session);
      if (sessions.size > MAX_SESSIONS) sessions.delete(sessions.keys().next().value as string);
      return change(session);
    },
    end: (name) => void sessions.delete(name),
  };
}
