/**
 * A call or a prompt may arrive twice: in a transcript, and in an OTLP export. The two copies have different IDs, so
 * they are paired here, one to one. The pair keeps the row, and so the ID and the findings, of the copy that came first.
 */

import { perStore, readMeta, type Store } from "../../db/mod.ts";
import { type AgentEvent, ATTACHMENT_TOOL, type CallEvent, type PromptEvent } from "../contracts/mod.ts";
import { hashName } from "../runtimes/mod.ts";
import type { StoredCall } from "./event-table.ts";
import { rootOf, type Thread } from "./thread.ts";

/** Exports cut long values short, so only the start of a text is compared. */
const COMPARED_LENGTH = 100;
/** Too few to recover a secret from. With the 32 bits of the call's ID, they fit a JavaScript number. */
const TEXT_HASHES = 2 ** 20;
/** The two copies may give the time of asking and the time of approval. */
const SAME_CALL_MS = 30 * 60_000;
const SAME_MESSAGE_MS = 10_000;

interface Candidate extends StoredCall {
  kind: "call" | "prompt";
  time: number;
  fingerprint: number;
}

const statements = perStore(({ sqlite }) => {
  const unpaired = (origin: string) =>
    sqlite.prepare<Candidate, [runtime: string, session: string, rootSession: string | null, root: number | null]>(
      `SELECT seq, id, tool, outcome, reason, origin, kind, time, fingerprint FROM events
       WHERE ${origin} AND fingerprint IS NOT NULL AND thread_id IN (
         SELECT threads.id FROM sessions CROSS JOIN threads ON session_id = sessions.id
         WHERE session IN (?2, ?3) AND sessions.runtime = ?1
         UNION SELECT id FROM threads WHERE root_id = ?4)`,
    );
  return { exported: unpaired("origin = 'export'"), transcribed: unpaired("origin IS NULL") };
});

/** A hash of the runtime's ID for the call, and one of the text. Either is 0 if the event lacks it. */
export function fingerprintOf(event: AgentEvent): number | null {
  if (event.kind !== "call" && event.kind !== "prompt") return null;
  const id = event.kind === "call" && event.callId !== undefined ? callIdNumber(hashName(event.callId)) : 0;
  const text = event.withheld ? 0 : Bun.hash.xxHash32(event.text.slice(0, COMPARED_LENGTH).trim()) % TEXT_HASHES || 1;
  return id * TEXT_HASHES + text;
}

/** A call's ID as a fingerprint has it, from its hash in the guard's record. */
export function callIdNumber(hash: string): number {
  return Number.parseInt(hash.slice(0, 8), 16) || 1;
}

export function callIdOf(fingerprint: number): number {
  return Math.floor(fingerprint / TEXT_HASHES);
}

/** Finds copies among the stored events, for one commit. All the events of that commit must have the same origin. */
export class CopyFinder {
  /** False for a store that has never taken an export, whose scans then look nothing up. */
  readonly hasExports: boolean;

  readonly #store: Store;
  readonly #candidates = new Map<Thread, Candidate[]>();
  readonly #paired = new Set<number>();

  constructor(store: Store) {
    this.#store = store;
    this.hasExports = readMeta(store, "exported_at") !== undefined;
  }

  /** The copy of the other origin, which no later event is then paired with. */
  take(event: CallEvent | PromptEvent, thread: Thread): StoredCall | undefined {
    if (!(event.exported || this.hasExports)) return undefined;
    const fingerprint = fingerprintOf(event) ?? 0;
    let best: { candidate: Candidate; rank: number; distance: number } | undefined;
    for (const candidate of this.#listCandidates(event, thread)) {
      const distance = Math.abs(candidate.time - event.time);
      const rank = candidate.kind === event.kind ? rankCopy(event, fingerprint, candidate) : 0;
      if (rank === 0 || this.#paired.has(candidate.seq)) continue;
      if (!best || rank > best.rank || (rank === best.rank && distance < best.distance)) {
        best = { candidate, rank, distance };
      }
    }
    if (best) this.#paired.add(best.candidate.seq);
    return best?.candidate;
  }

  /** The whole family is searched, because an export may give a sub-agent's call to the session of its parent. */
  #listCandidates(event: AgentEvent, thread: Thread): Candidate[] {
    let candidates = this.#candidates.get(thread);
    if (!candidates && thread.session !== null) {
      const { exported, transcribed } = statements(this.#store);
      const root = rootOf(thread);
      candidates = (event.exported ? transcribed : exported).all(
        thread.runtime,
        thread.session,
        root.session,
        root.id ?? null,
      );
      this.#candidates.set(thread, candidates);
    }
    return candidates ?? [];
  }
}

/** How surely the candidate is a copy of the event: higher is surer, and 0 is not at all. */
function rankCopy(event: CallEvent | PromptEvent, fingerprint: number, candidate: Candidate): number {
  const [id, otherId] = [callIdOf(fingerprint), callIdOf(candidate.fingerprint)];
  const [text, otherText] = [fingerprint % TEXT_HASHES, candidate.fingerprint % TEXT_HASHES];
  const distance = Math.abs(candidate.time - event.time);
  if (id !== 0 && otherId !== 0) {
    if (id !== otherId) return 0;
    // Some providers number their calls from 1 in every turn.
    return text === otherText ? 4 : distance <= SAME_CALL_MS ? 3 : 0;
  }
  if (distance > SAME_CALL_MS) return 0;
  if (text === otherText) return 2;
  // A runtime adds to a prompt, and resolves an attachment's path, between exporting it and writing it down.
  if (event.kind === "prompt") {
    return Number(event.human && candidate.tool === "user" && distance <= SAME_MESSAGE_MS);
  }
  if (event.tool === ATTACHMENT_TOOL) return Number(candidate.tool === event.tool && distance <= SAME_MESSAGE_MS);
  return Number((text === 0 || otherText === 0) && isSameTool(event.tool, candidate.tool));
}

/** An export without arguments may not say which MCP tool it was either. */
function isSameTool(a: string, b: string): boolean {
  const isUnnamed = (tool: string, other: string): boolean => tool === "mcp_tool" && other.startsWith("mcp__");
  return a === b || isUnnamed(a, b) || isUnnamed(b, a);
}
