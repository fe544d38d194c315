/** Lists calls, newest first. */
import { perStore, type Store } from "../../../db/mod.ts";
import { formatTime, SEVERITIES } from "../../base/mod.ts";
import { type ActivityCall, GUARD_QUESTION } from "../../contracts/mod.ts";
import { wasBlocked } from "../guard-decision.ts";
import {
  type CallDetails,
  type Decision,
  eachBlock,
  formatPackage,
  readCall,
  readColumn,
  readDecisions,
} from "./blocks/mod.ts";
import type { ActivityFilter } from "./filter.ts";
import { createSelector, type Snapshot } from "./select.ts";

export type CallSortKey = [time: number, seq: number];

const statements = perStore(({ sqlite }) => ({
  finding: sqlite.prepare<{ id: string }, [call: number, decision: number]>(
    `SELECT findings.id FROM events CROSS JOIN evidence ON event_id = events.id CROSS JOIN findings ON findings.id = finding_id
     WHERE events.seq IN (?, ?) ORDER BY instr('${SEVERITIES.join(" ")}', severity), findings.id LIMIT 1`,
  ),
}));

function newestFirst(a: CallSortKey, b: CallSortKey): number {
  return b[0] - a[0] || b[1] - a[1];
}

/** The keys of the first `limit` calls that pass the filter, after the one with the key `after`. */
export function findCalls(
  snapshot: Snapshot,
  filter: ActivityFilter,
  { after = [Infinity, 0], limit }: { after?: CallSortKey; limit: number },
): CallSortKey[] {
  const { blocks, select } = createSelector(snapshot, filter);
  const [afterTime, afterSeq] = after;
  const candidates = blocks.filter(({ firstTime }) => firstTime <= afterTime).sort((a, b) => b.lastTime - a.lastTime);
  let found: CallSortKey[] = [];
  let oldest = -Infinity;
  for (const block of eachBlock(candidates)) {
    if (block.lastTime < oldest) break;
    const selection = select(block);
    if (!selection) continue;
    const [{ calls, times }, seqs] = [selection, readColumn(block, "seqs")];
    for (let call = 0; call < calls.length; call++) {
      const time = times[call] as number;
      if (!calls[call] || time < oldest || time > afterTime) continue;
      if (time < afterTime || (seqs[call] as number) < afterSeq) found.push([time, seqs[call] as number]);
    }
    if (found.length < limit) continue;
    found = found.sort(newestFirst).slice(0, limit);
    oldest = found.at(-1)?.[0] ?? Infinity;
  }
  return found.sort(newestFirst);
}

/** How many calls pass the filter. It may stop counting at `enough`. */
export function countCalls(snapshot: Snapshot, filter: ActivityFilter, enough: number): number {
  const { blocks, select } = createSelector(snapshot, filter);
  let count = 0;
  for (const block of eachBlock(blocks))
    if (count < enough) count += select(block)?.calls.reduce((sum, one) => sum + one, 0) ?? 0;
  return count;
}

/** A call that has been pruned since it was found is left out. */
export function* describeCalls(
  store: Store,
  keys: CallSortKey[],
  getDecisions = () => readDecisions(store),
): Generator<ActivityCall> {
  if (keys.length === 0) return;
  const decisions = getDecisions();
  for (const [, seq] of keys) {
    const call = readCall(store, seq);
    if (call) yield describeCall(store, call, decisions.get(seq));
  }
}

function describeCall(store: Store, call: CallDetails, logged: Decision | undefined): ActivityCall {
  const { seq, runtime, session, project, tool, summary, outcome, reason, hosts, files, locator } = call;
  const shown = wasBlocked(call) ? (reason?.includes(GUARD_QUESTION) ? "asked" : "blocked") : null;
  return {
    ...{ event_id: call.id, time: formatTime(call.time), runtime, session, project, tool, summary, outcome, reason },
    ...{ hosts, files, packages: call.packages.map(formatPackage), guard: logged?.decision ?? shown },
    finding: statements(store).finding.get(seq, logged?.seq ?? seq)?.id ?? null,
    locator,
  };
}
