/** Finds the stored events that show the guard not to be judging. */

import { perStore, type Store } from "../../../db/mod.ts";
import { isWithin } from "../../base/files/mod.ts";
import { GUARD_HOOK_TOOL, type Outcome } from "../../contracts/mod.ts";
import { wasBlocked } from "../../findings/mod.ts";
import { type GuardReach, hashName, type JudgedCallRecord } from "../../runtimes/mod.ts";
import { callIdNumber, callIdOf } from "../copies.ts";
import { findUnpaired, type Pairable } from "./pairing.ts";

/** How long after a judged script or batch its own calls may be recorded. The host need not show those to the hook. */
const WRAPPER_MS = 10 * 60_000;

/** A call that ran unjudged or, with `error`, a hook that failed. */
export interface Sign {
  id: string;
  session: string;
  time: number;
  tool: string;
  locator: string;
  error?: string;
}

/** A guard that is installed on this machine. */
export interface InstalledGuard extends GuardReach {
  runtime: string;
  /** From when its record has every call that it judged. */
  since: number;
  record: JudgedCallRecord;
}

interface Member {
  thread: number;
  name: string;
  session: string | null;
  key: string | null;
  parent: string | null;
  firstSeen: number | null;
}

interface CallRow extends Omit<Sign, "error" | "session"> {
  kind: "call";
  outcome: Outcome;
  reason: string | null;
  counted: number;
  fingerprint: number;
}

type Call = CallRow & Pairable & { session: string };

const statements = perStore(({ sqlite }) => ({
  // A transcript's clock may be ahead, and a sign in the future would never be followed by a judged call.
  errors: sqlite.prepare<Sign & { runtime: string }, [after: number, tool: string]>(
    `SELECT events.id, threads.runtime, session, min(time, read_at) AS time, tool, locator, summary AS error
     FROM events CROSS JOIN threads ON threads.id = thread_id CROSS JOIN sessions ON sessions.id = session_id
     WHERE seq > ? AND tool = ? AND kind = 'record'`,
  ),
  changed: sqlite.prepare<{ root: number }, [revision: number, runtime: string, since: number]>(
    `SELECT DISTINCT coalesce(root_id, threads.id) AS root
     FROM sessions INDEXED BY sessions_by_revision CROSS JOIN threads ON session_id = sessions.id
     WHERE revision > ? AND sessions.runtime = ? AND last_seen >= ?`,
  ),
  members: sqlite.prepare<Member, [root: number]>(
    `SELECT threads.id AS thread, name, session, key, parent, first_seen AS firstSeen
     FROM threads LEFT JOIN sessions ON sessions.id = session_id WHERE threads.id = ?1 OR root_id = ?1`,
  ),
  // An event from a replay file has no fingerprint.
  calls: sqlite.prepare<CallRow, [thread: number, since: number]>(
    `SELECT id, kind, min(time, read_at) AS time, tool, locator, outcome, reason, counted, fingerprint FROM events
     WHERE thread_id = ? AND kind = 'call' AND time >= ? AND fingerprint IS NOT NULL AND origin IS NOT 'export'`,
  ),
}));

/** The hook errors among the events after `seq`, by runtime. */
export function findHookErrors(store: Store, seq: number): Map<string, Sign[]> {
  return Map.groupBy(statements(store).errors.all(seq, GUARD_HOOK_TOOL), ({ runtime }) => runtime);
}

export function isInReach({ locator }: Pick<Sign, "locator">, { folders }: GuardReach): boolean {
  return folders.some((folder) => isWithin(locator, folder));
}

/** The unjudged calls of the sessions that have changed since a revision, and of their families. */
export function findUnjudgedCalls(store: Store, guard: InstalledGuard, revision: number): Sign[] {
  const { changed, members } = statements(store);
  return changed
    .all(revision, guard.runtime, guard.since)
    .flatMap(({ root }) => compareFamily(store, guard, members.all(root)));
}

function compareFamily(store: Store, guard: InstalledGuard, family: Member[]): Sign[] {
  // The hook may be told a sub-agent's own ID, or its parent's.
  const names = new Set(family.flatMap(({ name, session, key, parent }) => [name, session, key, parent]));
  const hashes = [...names].flatMap((name) => (name ? hashName(name) : []));
  const startedAt = family.reduce((first, { firstSeen }) => Math.min(first, firstSeen ?? 0), Infinity);
  const judged = guard.record.ofSessions(hashes, Math.max(guard.since, startedAt - WRAPPER_MS));
  const entries = judged.map(({ time, call, tool }) => ({
    time,
    callId: typeof call === "string" ? callIdNumber(call) : 0,
    toolHash: tool,
  }));
  // Hosts load hooks as they start, so an older session is expected to have the guard only once it has shown it.
  const from = startedAt >= guard.since ? guard.since : entries[0]?.time;
  if (from === undefined) return [];

  const calls = listCalls(store, family, guard.since);
  const counted = calls.filter((call) => call.counted);
  const isExpected = (call: Call): boolean => wasBlocked(call) || (hasRun(call) && guard.tools.test(call.tool));
  const lists = { expected: counted.filter(isExpected), others: counted.filter((call) => !isExpected(call)) };
  const ids = new Set(entries.map(({ callId }) => callId));
  const wrappers = calls.filter(
    (call) => !call.counted && !guard.tools.test(call.tool) && call.callId && ids.has(call.callId),
  );
  return findUnpaired(lists, entries)
    .filter((call) => call.time >= from && (entries.length > 0 || isInReach(call, guard)))
    .filter(({ time }) => !wrappers.some((wrapper) => time >= wrapper.time && time - wrapper.time < WRAPPER_MS))
    .flatMap((call): Sign | [] => {
      if (!wasBlocked(call)) return call;
      return /\bfail(?:s|ing)? closed\b/.test(call.reason ?? "") ? { ...call, error: call.reason ?? "" } : [];
    });
}

function listCalls(store: Store, family: Member[], since: number): Call[] {
  return family
    .flatMap(({ thread, session }) =>
      statements(store)
        .calls.all(thread, since)
        .map((row) => ({
          ...row,
          session: session ?? "",
          callId: callIdOf(row.fingerprint),
          toolHash: hashName(row.tool),
        })),
    )
    .sort((a, b) => a.time - b.time);
}

/**
 * The guard records a call before it runs, so once there is a result, no scan can be too early. A call that failed
 * without an exit code may have been rejected before it reached the hook.
 */
function hasRun({ outcome, reason }: Call): boolean {
  return outcome === "succeeded" || (outcome === "failed" && /^exit -?\d+$/.test(reason ?? ""));
}
