/** Pairs the decisions in the guard's log with the calls that they were about. */

import { perStore, type Store } from "../../../../db/mod.ts";
import { LIMITS } from "../../../base/mod.ts";
import { type Effect, GUARD_TOOL, type GuardDecision, type Outcome } from "../../../contracts/mod.ts";
import { wasAllowed, wasAsked, wasBlocked } from "../../guard-decision.ts";
import { FAMILY } from "../../guard-matches.ts";
import { parseEffects } from "../../stored-effects.ts";

/** How near in time a call must be, if the guard saw other text than its transcript has. */
const OTHER_TEXT_MS = 60_000;

interface Step {
  seq: number;
  kind: string;
  tool: string;
  time: number;
  outcome: Outcome;
  reason: string | null;
}

export interface Decision {
  seq: number;
  decision: GuardDecision;
  /** Null if no transcript has the call. */
  callSeq: number | null;
}

const statements = perStore(({ sqlite }) => ({
  decisions: sqlite.prepare<Step & { threadId: number; callSeq: number | null }, []>(
    `SELECT seq, kind, tool, time, outcome, reason, thread_id AS threadId,
       (SELECT call.seq FROM guarded_calls CROSS JOIN events call ON call.seq = call_seq WHERE decision_seq = events.seq) AS callSeq
     FROM events INDEXED BY guard_decisions WHERE kind = 'record' AND tool = '${GUARD_TOOL}' ORDER BY time, seq`,
  ),
  text: sqlite.prepare<{ summary: string; effects: string | null }, [seq: number]>(
    "SELECT summary, effects FROM events WHERE seq = ?",
  ),
  calls: sqlite.prepare<
    Step & { isSame: number; effects: string | null },
    [thread: number, text: string, time: number]
  >(
    `SELECT seq, kind, tool, time, outcome, reason, summary = ?2 AS isSame, effects FROM events
     WHERE thread_id IN (${FAMILY}) AND kind = 'call' AND (counted OR effects IS NOT NULL)
       AND abs(time - ?3) <= iif(summary = ?2, ${LIMITS.episodeGapMs}, ${OTHER_TEXT_MS})
     ORDER BY isSame DESC, counted DESC, abs(time - ?3)`,
  ),
  save: sqlite.prepare<void, [decision: number, call: number]>(
    "INSERT OR REPLACE INTO guarded_calls (decision_seq, call_seq) VALUES (?, ?)",
  ),
}));

function decisionOf(step: Step): GuardDecision {
  if (wasBlocked(step)) return "blocked";
  return wasAsked(step) ? "asked" : wasAllowed(step) ? "allowed" : "would_block";
}

function findCall(store: Store, decision: Step & { threadId: number }, taken: Set<number | null>): number | null {
  const { text, calls } = statements(store);
  const logged = text.get(decision.seq);
  const [, judged] = parseEffects(logged?.effects);
  const isJudged = ({ kind, target }: Effect): boolean => kind === judged?.kind && target === judged.target;
  const candidates = calls
    .all(decision.threadId, logged?.summary ?? "", decision.time)
    .filter((call) => !taken.has(call.seq) && (call.isSame || parseEffects(call.effects).some(isJudged)));
  // A call that was blocked and then allowed is in its transcript twice, with the same text.
  const isBlock = wasBlocked(decision);
  const agrees = (call: Step): boolean => wasAsked(decision) || (call.outcome === "denied") === isBlock;
  return (
    (candidates.find((call) => call.isSame === candidates[0]?.isSame && agrees(call)) ?? candidates[0])?.seq ?? null
  );
}

function pairDecisions(store: Store): (Decision & { isSaved: boolean })[] {
  const rows = statements(store).decisions.all();
  const taken = new Set(rows.map(({ callSeq }) => callSeq));
  return rows.map((row) => {
    const callSeq = row.callSeq ?? findCall(store, row, taken);
    taken.add(callSeq);
    return { seq: row.seq, decision: decisionOf(row), callSeq, isSaved: row.callSeq !== null };
  });
}

/** By the `seq` of the call, or of the decision itself if it has no call. */
export function readDecisions(store: Store): Map<number, Decision> {
  return new Map(pairDecisions(store).map((decision) => [decision.callSeq ?? decision.seq, decision]));
}

/** Saves the pairs, so that queries need not look for them again. */
export function saveGuardedCalls(store: Store): void {
  const unsaved = store.read(() => pairDecisions(store)).filter(({ isSaved }) => !isSaved);
  store.write(() => {
    for (const { seq, callSeq } of unsaved) if (callSeq !== null) statements(store).save.run(seq, callSeq);
  });
}
