import { eq } from "drizzle-orm";
import { perStore, readMeta, readNumber, type Store, tables, writeMeta } from "../../db/mod.ts";
import { collectGarbageIfLarge } from "../base/memory/mod.ts";
import { atLeast } from "../base/mod.ts";
import type { Match, Policy } from "../contracts/mod.ts";
import { createDetector } from "../detection/engine/mod.ts";
import type { LoadedPolicy } from "../detection/rules/mod.ts";
import {
  guardDecisionMatches,
  isGuardDecision,
  type MatchedEvent,
  parseEffects,
  recordMatches,
  reviewPolicy,
} from "../findings/mod.ts";
import type { ScanContext } from "./context.ts";
import { PendingStates } from "./detector-states.ts";
import { clearStaleFamilies, listStaleFamilies } from "./stale-families.ts";

const { detectorStates } = tables;

/** How far `seq` advances in one transaction. */
const PAGE = 2000;

type Row = Omit<MatchedEvent, "matches"> & { tool: string; effects: string | null; readAt: number };

export interface EvaluationResult {
  newFindings: number;
  suppressed: number;
}

const ROWS = `SELECT seq, id, thread_id AS threadId, kind, tool, time, refers_to AS refersTo, effects, read_at AS readAt
  FROM events WHERE (effects IS NOT NULL OR kind = 'record')`;

const statements = perStore(({ sqlite }) => ({
  page: sqlite.prepare<Row, [number, number]>(`${ROWS} AND seq > ? AND seq <= ? ORDER BY seq`),
  family: sqlite.prepare<Row, [root: number, lastSeq: number]>(
    `${ROWS} AND thread_id IN (SELECT ?1 UNION SELECT id FROM threads WHERE root_id = ?1) AND +seq <= ?2 ORDER BY +seq`,
  ),
  text: sqlite.prepare<{ summary: string }, [number]>("SELECT summary FROM events WHERE seq = ?"),
}));

/** Makes the next evaluation start from the first stored event. Findings and their triage stay. */
export function rewindEvaluation(store: Store): void {
  store.db.delete(detectorStates).run();
  writeMeta(store, "evaluated_seq", 0);
  writeMeta(store, "deferred_match_at", "");
  clearStaleFamilies(store);
}

/**
 * Reviews the policy and, if it has changed, has all stored events evaluated again. Returns how many findings the
 * review opened.
 */
export function checkPolicyChange(store: Store, loaded: LoadedPolicy, scan: ScanContext): number {
  const previous = readMeta(store, "evaluated_policy");
  const { audited, raised } = reviewPolicy(store, loaded, scan.run);
  if (!audited && previous === loaded.hash) return Number(raised);
  if (previous) scan.observer.notice?.("The rules or their settings have changed, so history is evaluated again");
  store.write(() => {
    writeMeta(store, "evaluated_policy", loaded.hash);
    rewindEvaluation(store);
  });
  return Number(raised);
}

/** Of what was configured before the first scan, only what is dangerous in itself is reported. */
function isReported({ effect, severity }: Match): boolean {
  return !effect.class?.includes("baseline") || atLeast(severity, "MEDIUM");
}

/** Runs the rules over the stored events that they have not seen. Each page commits with its checkpoint. */
export async function evaluate(store: Store, policy: Policy, scan: ScanContext): Promise<EvaluationResult> {
  const deferredAt = readMeta(store, "deferred_match_at");
  if (deferredAt && Number(deferredAt) >= scan.since) store.write(() => rewindEvaluation(store));

  const result = { newFindings: 0, suppressed: 0 };
  const start = readNumber(store, "evaluated_seq");
  const end = readNumber(store, "event_seq");
  const stale = listStaleFamilies(store);
  if (start >= end && stale.length === 0) return result;
  const detector = createDetector(policy);
  const rules = new Map(policy.rules.map((rule) => [rule.id, rule]));

  /** `checkpoint` runs in the transaction that records the matches. */
  function evaluateRows(rows: Row[], checkpoint?: () => void): void {
    const states = new PendingStates(store);
    const matched: MatchedEvent[] = [];
    for (const row of rows) {
      const { id, kind, time, readAt, threadId } = row;
      const { state, thread } = states.get(threadId);
      const text = () => statements(store).text.get(row.seq)?.summary;
      const effects = parseEffects(row.effects);
      // A guard decision repeats the effect of its call, which must not advance a chain or a count twice.
      const matches = isGuardDecision(row)
        ? guardDecisionMatches(effects, rules)
        : detector.step(state, { id, kind, time, thread, readAt, effects, text }).filter(isReported);
      if (matches.length > 0 || (kind === "record" && row.refersTo)) matched.push({ ...row, matches });
    }
    store.write(() => {
      const { opened, suppressed } = recordMatches(store, deferOlderMatches(store, matched, scan), {
        rules,
        run: scan.run,
      });
      result.newFindings += opened;
      result.suppressed += suppressed;
      states.save();
      checkpoint?.();
    });
  }

  for (const root of stale) {
    store.write(() => store.db.delete(detectorStates).where(eq(detectorStates.threadId, root)).run());
    evaluateRows(statements(store).family.all(root, start));
    await scan.observer.pause?.();
  }
  if (stale.length > 0) store.write(() => clearStaleFamilies(store));

  for (let from = start; from < end; from += PAGE) {
    collectGarbageIfLarge();
    const to = Math.min(from + PAGE, end);
    evaluateRows(statements(store).page.all(from, to), () => writeMeta(store, "evaluated_seq", to));
    scan.observer.progress?.("evaluate", (to - start) / (end - start));
    await scan.observer.pause?.();
  }
  return result;
}

/**
 * Drops the matches from before `--since`, and records the latest one's time so that a scan with an earlier `--since`
 * evaluates them.
 */
function deferOlderMatches(store: Store, matched: MatchedEvent[], { since }: ScanContext): MatchedEvent[] {
  const times = matched.map((event) => event.time).filter((time) => time < since);
  if (times.length === 0) return matched;
  writeMeta(store, "deferred_match_at", Math.max(readNumber(store, "deferred_match_at"), ...times));
  return matched.filter((event) => event.time >= since);
}
