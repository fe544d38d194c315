import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import type { Match, Rule, StoredEvent } from "../contracts/mod.ts";
import { type EventPosition, findEpisode, isSealed, openEpisode } from "./episode.ts";
import { copyEvidence, quoteOrders } from "./evidence.ts";
import { createGuardFindingLookup } from "./guard-matches.ts";
import { bumpRevision } from "./history.ts";
import { findStoredMatch, saveMatch } from "./matches.ts";
import { resolveCondition } from "./resolve-condition.ts";
import { recordSuppressedMatch, removeSuppressedMatch } from "./suppressed.ts";
import { type BatchUpdate, updateSeverity } from "./update-severity.ts";

const { findings } = tables;

/** A stored event, with the rules that matched on it. */
export interface MatchedEvent extends EventPosition {
  kind: StoredEvent["kind"];
  tool?: string;
  /** For a result, its call. For a record, the earlier record whose condition it resolves. */
  refersTo: string | null;
  matches: Match[];
}

interface RecordOptions {
  rules: ReadonlyMap<string, Rule>;
  /** The number of the scan. */
  run: number;
}

/**
 * Groups matches, given in transcript order, into findings, in the caller's transaction. Recording the same matches
 * again changes nothing. Returns how many findings it opened and how many matches were newly suppressed.
 */
export function recordMatches(
  store: Store,
  events: MatchedEvent[],
  { rules, run }: RecordOptions,
): { opened: number; suppressed: number } {
  const updates = new Map<string, BatchUpdate>();
  const counts = { opened: 0, suppressed: 0 };
  const findGuardFinding = createGuardFindingLookup(store);

  function applyUpdates(): void {
    for (const [id, growth] of updates) updateSeverity(store, id, { ...growth, run });
    updates.clear();
  }

  function record(event: MatchedEvent, match: Match): void {
    const rule = rules.get(match.rule);
    if (!rule) throw new Error(`Cannot record a match of "${match.rule}": the policy has no such rule`);
    const recorded = findStoredMatch(store, event.id, match.rule);
    const unchanged = recorded?.severity === match.severity && recorded.headline === match.headline;
    if (recorded && (unchanged || isSealed(recorded))) return;

    if (!recorded) removeSuppressedMatch(store, event.id, match.rule);
    const existing = recorded?.findingId ?? findGuardFinding(event) ?? findEpisode(store, event);
    const id = existing ?? openEpisode(store, event, match);
    if (!existing) counts.opened++;
    saveMatch(store, id, { event, match, rule });
    const call = event.kind === "result" && event.refersTo ? [event.refersTo] : [];
    copyEvidence(store, id, { events: [...match.cites, ...call, event.id], severity: match.severity });
    quoteOrders(store, id, match.effect);
    const { opened, from, to } = updates.get(id) ?? { opened: !existing, from: event.time, to: event.time };
    updates.set(id, { opened, from: Math.min(from, event.time), to: Math.max(to, event.time) });
  }

  for (const event of events) {
    if (event.kind === "record" && event.refersTo) {
      applyUpdates();
      resolveCondition(store, event.refersTo);
    }
    for (const match of event.matches) {
      if (match.suppressedBy === undefined) record(event, match);
      else if (recordSuppressedMatch(store, event, match)) counts.suppressed++;
    }
  }
  applyUpdates();
  return counts;
}

/** Copies a session's key, which has only now been read, to its findings, in the caller's transaction. */
export function renameSession(
  store: Store,
  { runtime, session, key }: Record<"runtime" | "session" | "key", string>,
): void {
  const renamed = store.db
    .update(findings)
    .set({ sessionKey: key })
    .where(and(eq(findings.session, session), eq(findings.runtime, runtime)))
    .returning({ id: findings.id })
    .all();
  for (const { id } of renamed) bumpRevision(store, id);
}
