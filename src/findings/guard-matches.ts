/** A guard decision and its tool call are read from two files, in either order, and belong in the same finding. */
import { perStore, type Store } from "../../db/mod.ts";
import { LIMITS } from "../base/mod.ts";
import { type Effect, GUARD_TOOL, type Match, type Rule } from "../contracts/mod.ts";
import type { EventPosition } from "./episode.ts";
import { isGuardDecision } from "./guard-decision.ts";

const statements = perStore(({ sqlite }) => ({
  // Prefer the call with the same text. The guard may have seen other arguments, so otherwise take the nearest in time.
  partner: sqlite.prepare<{ id: string }, [thread: number, seq: number, gap: number, tool: string]>(
    `SELECT findings.id FROM events own
     CROSS JOIN findings ON findings.thread_id = ?1 AND status = 'open' AND disposition = 'unreviewed'
     CROSS JOIN evidence other ON other.finding_id = findings.id
     WHERE own.seq = ?2 AND abs(other.time - own.time) <= ?3
       AND ((own.kind = 'record' AND own.tool = ?4) OR (other.kind = 'record' AND other.tool = ?4))
       AND EXISTS (SELECT 1 FROM matches WHERE event_id = other.event_id AND finding_id = findings.id)
     ORDER BY other.summary = own.summary DESC, abs(other.time - own.time) LIMIT 1`,
  ),
  guarded: sqlite.prepare<{ id: string }, [thread: number, tool: string]>(
    `SELECT findings.id FROM findings CROSS JOIN evidence ON finding_id = findings.id
     WHERE thread_id = ? AND kind = 'record' AND tool = ? LIMIT 1`,
  ),
}));

/** The match that the guard acted on, from the effects of its record. None if the rule is no longer in force. */
export function guardDecisionMatches([verdict, effect]: Effect[], rules: ReadonlyMap<string, Rule>): Match[] {
  const rule = verdict && rules.get(verdict.target);
  if (!rule || !effect) return [];
  return [{ rule: rule.id, severity: rule.severity, headline: verdict.value ?? rule.title, effect, cites: [] }];
}

/**
 * Returns a look-up that finds, for a guard decision, the open finding of its call, and for a call, the open finding of
 * a decision in the same episode.
 */
export function createGuardFindingLookup(
  store: Store,
): (event: EventPosition & { kind: string; tool?: string }) => string | undefined {
  const { partner, guarded } = statements(store);
  // Most threads have no guard decision, so they skip the search.
  const hasDecision = new Map<number, boolean>();
  return ({ threadId, seq, kind, tool = "" }) => {
    const searches =
      isGuardDecision({ kind, tool }) || (hasDecision.get(threadId) ?? guarded.get(threadId, GUARD_TOOL) !== null);
    hasDecision.set(threadId, searches);
    return searches ? partner.get(threadId, seq, LIMITS.episodeGapMs, GUARD_TOOL)?.id : undefined;
  };
}
