/** A guard decision and its tool call are read from two files, in either order, and belong in the same finding. */
import { perStore, type Store } from "../../db/mod.ts";
import { LIMITS } from "../base/mod.ts";
import { type Effect, GUARD_TOOL, type Match, type Rule } from "../contracts/mod.ts";
import type { EventPosition } from "./episode.ts";
import { isGuardDecision } from "./guard-decision.ts";

/** The threads of the agent at the top of thread ?1's family, and of all its sub-agents. */
export const FAMILY = `SELECT member.id FROM threads own, threads member
  WHERE own.id = ?1 AND (member.id = coalesce(own.root_id, own.id) OR member.root_id = coalesce(own.root_id, own.id))`;
const IS_OPEN = "status = 'open' AND disposition = 'unreviewed'";

interface Decision {
  finding: string;
  thread: number;
  time: number;
  summary: string;
}

const statements = perStore(({ sqlite }) => ({
  // Prefer the call with the same text. The guard may have seen other arguments, so otherwise take the nearest in time.
  partner: sqlite.prepare<{ id: string }, [thread: number, summary: string, time: number, gap: number]>(
    `SELECT findings.id FROM findings CROSS JOIN evidence ON evidence.finding_id = findings.id
     WHERE thread_id = ?1 AND ${IS_OPEN} AND abs(evidence.time - ?3) <= ?4
       AND EXISTS (SELECT 1 FROM matches WHERE event_id = evidence.event_id AND finding_id = findings.id)
     ORDER BY summary = ?2 DESC, abs(evidence.time - ?3) LIMIT 1`,
  ),
  decisions: sqlite.prepare<Decision, [thread: number, tool: string]>(
    `SELECT findings.id AS finding, coalesce(events.thread_id, findings.thread_id) AS thread, evidence.time, evidence.summary
     FROM findings CROSS JOIN evidence ON finding_id = findings.id LEFT JOIN events ON events.seq = evidence.seq
     WHERE findings.thread_id IN (${FAMILY}) AND ${IS_OPEN} AND evidence.kind = 'record' AND evidence.tool = ?2`,
  ),
  hasSubagents: sqlite.prepare<1, [thread: number]>(`SELECT 1 FROM (${FAMILY}) WHERE id <> ?1 LIMIT 1`),
  caller: sqlite.prepare<{ thread: number }, [thread: number, summary: string, time: number, gap: number]>(
    `SELECT thread_id AS thread FROM events
     WHERE thread_id IN (${FAMILY}) AND kind = 'call' AND summary = ?2 AND abs(time - ?3) <= ?4
     ORDER BY outcome = 'denied' DESC, thread_id = ?1 DESC, abs(time - ?3) LIMIT 1`,
  ),
  summary: sqlite.prepare<{ summary: string }, [seq: number]>("SELECT summary FROM events WHERE seq = ?"),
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
  const read = statements(store);
  const gap = LIMITS.episodeGapMs;
  /** By the thread of their calls. Most threads have none. */
  const decisionsByThread = new Map<number, Decision[]>();
  const callingThreads = new Map<string, number>();

  /** Some hosts do not tell the hook which sub-agent made a call, so the call is looked for in the whole family. */
  function findCallingThread({ thread, summary, time }: Omit<Decision, "finding">): number {
    const key = `${thread} ${time} ${summary}`;
    const found =
      callingThreads.get(key) ??
      ((read.hasSubagents.get(thread) && read.caller.get(thread, summary, time, gap)?.thread) || thread);
    callingThreads.set(key, found);
    return found;
  }

  function listDecisions(thread: number): Decision[] {
    const decisions =
      decisionsByThread.get(thread) ??
      read.decisions.all(thread, GUARD_TOOL).filter((decision) => findCallingThread(decision) === thread);
    decisionsByThread.set(thread, decisions);
    return decisions;
  }

  function findNearestDecision(
    thread: number,
    { summary, time }: Pick<Decision, "summary" | "time">,
  ): string | undefined {
    const distance = (decision: Decision): number => Math.abs(decision.time - time);
    const isSame = (decision: Decision): number => Number(decision.summary === summary);
    const near = listDecisions(thread).filter((decision) => distance(decision) <= gap);
    return near.sort((a, b) => isSame(b) - isSame(a) || distance(a) - distance(b))[0]?.finding;
  }

  return ({ threadId, seq, time, kind, tool = "" }) => {
    const isDecision = isGuardDecision({ kind, tool });
    if (!isDecision && listDecisions(threadId).length === 0) return undefined;
    const summary = read.summary.get(seq)?.summary ?? "";
    if (!isDecision) return findNearestDecision(threadId, { summary, time });
    const thread = findCallingThread({ thread: threadId, summary, time });
    const finding = read.partner.get(thread, summary, time, gap)?.id ?? findNearestDecision(thread, { summary, time });
    // This decision is about to be recorded, which puts the lists out of date.
    decisionsByThread.clear();
    return finding;
  };
}
