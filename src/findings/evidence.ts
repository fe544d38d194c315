import { perStore, type Store } from "../../db/mod.ts";
import { type Severity, severityRank } from "../base/mod.ts";
import type { Effect, Outcome } from "../contracts/mod.ts";
import { bumpRevision } from "./history.ts";
import { updateTitle } from "./update-severity.ts";

const statements = perStore(({ sqlite }) => ({
  copy: sqlite.prepare<void, [finding: string, weight: number, event: string]>(
    `INSERT INTO evidence (finding_id, seq, event_id, kind, time, tool, summary, outcome, reason, locator, weight)
     SELECT ?1, events.seq, events.id, kind, time, tool, summary, outcome, reason, locator, ?2
     FROM seen JOIN events USING (seq) WHERE seen.id IN (?3,
       (SELECT refers_to FROM seen JOIN events USING (seq) WHERE seen.id = ?3 AND kind = 'result'))
     ON CONFLICT DO UPDATE SET weight = excluded.weight WHERE excluded.weight > weight`,
  ),
  quote: sqlite.prepare<void, [finding: string, event: string, effect: number]>(
    `UPDATE evidence SET summary = iif(summary = '' OR instr(passage, summary), passage, summary || char(10) || passage)
     FROM (SELECT effects ->> ?3 ->> 'value' AS passage FROM seen JOIN events USING (seq) WHERE seen.id = ?2)
     WHERE finding_id = ?1 AND event_id = ?2 AND NOT instr(summary, passage)`,
  ),
  settle: sqlite.prepare<{ finding_id: string }, [Outcome, string | null, string]>(
    `UPDATE evidence SET outcome = ?1, reason = ?2
     WHERE event_id = ?3 AND (outcome <> ?1 OR reason IS NOT ?2) RETURNING finding_id`,
  ),
  reword: sqlite.prepare<{ id: string }, [tool: string, summary: string, locator: string, event: string]>(
    `UPDATE evidence SET tool = ?1, summary = iif(kind = 'result', summary, ?2), locator = ?3
     WHERE event_id = ?4 AND locator <> ?3 RETURNING finding_id AS id`,
  ),
  rewordAsked: sqlite.prepare<{ id: string }, [text: string, event: string, seq: number]>(
    `UPDATE findings SET asked = json_set(asked, '$.text', ?1)
     WHERE thread_id = (SELECT thread_id FROM events WHERE seq = ?3) AND asked ->> 'event_id' = ?2
       AND asked ->> 'text' <> ?1 RETURNING id`,
  ),
}));

/** Copies events into a finding, once each, and a result with its call. One that is no longer stored is left out. */
export function copyEvidence(store: Store, findingId: string, support: { events: string[]; severity: Severity }): void {
  const { copy } = statements(store);
  for (const eventId of support.events) copy.run(findingId, severityRank(support.severity), eventId);
}

/** Puts the passage of an order that was obeyed into the finding's copy of the result that held it. */
export function quoteOrders(store: Store, findingId: string, { carries = [] }: Effect): void {
  for (const { via, passage } of carries) {
    if (passage !== undefined) statements(store).quote.run(findingId, via?.at(-1) ?? "", passage);
  }
}

/**
 * Writes a late outcome into every evidence copy of its call, in the caller's transaction, even in triaged findings.
 */
export function updateEvidenceOutcome(
  store: Store,
  call: { id: string; outcome: Outcome; reason: string | null },
): void {
  for (const row of statements(store).settle.all(call.outcome, call.reason, call.id)) {
    updateTitle(store, row.finding_id);
    bumpRevision(store, row.finding_id);
  }
}

/** Gives the findings that quote an exported event the text of its transcript, in the caller's transaction. */
export function updateEvidenceText(
  store: Store,
  event: Record<"id" | "kind" | "tool" | "summary" | "locator", string> & { seq: number },
): void {
  const { reword, rewordAsked } = statements(store);
  const { id, kind, tool, summary, locator, seq } = event;
  const asking = kind === "prompt" ? rewordAsked.all(summary, id, seq) : [];
  for (const finding of [...reword.all(tool, summary, locator, id), ...asking]) bumpRevision(store, finding.id);
}
