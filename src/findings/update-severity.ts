import { and, eq, isNotNull, sql } from "drizzle-orm";
import { incrementCounter, perStore, placeholders, type Store, tables } from "../../db/mod.ts";
import { atLeast, type Severity, severityRank } from "../base/mod.ts";
import { leadingMatch } from "../detection/engine/mod.ts";
import { titleOf } from "./blocked.ts";
import { recordChange, SYSTEM_ACTOR } from "./history.ts";

const { alerts, findingRules, findings } = tables;

/** What a batch of matches did to one finding. */
export interface BatchUpdate {
  opened: boolean;
  /** The times of the batch's earliest and latest matches. */
  from: number;
  to: number;
}

const statements = perStore(({ db }) => {
  const { id, title, severity } = placeholders("id", "title", "severity");
  const { from, to, run, revision } = placeholders("from", "to", "run", "revision");
  return {
    severity: db.select({ severity: findings.severity }).from(findings).where(eq(findings.id, id)).prepare(),
    rules: db
      .select({ rule: findingRules.rule, severity: findingRules.severity, headline: findingRules.headline })
      .from(findingRules)
      .where(eq(findingRules.findingId, id))
      .orderBy(findingRules.seq, sql`rowid`)
      .prepare(),
    alert: db
      .insert(alerts)
      .values(placeholders("findingId", "severity", "title", "time", "revision"))
      .prepare(),
    // A raised finding has no thread, and the title that it was given.
    retitle: db
      .update(findings)
      .set({ title: sql`${title}` })
      .where(and(eq(findings.id, id), isNotNull(findings.threadId)))
      .prepare(),
    update: db
      .update(findings)
      .set({
        title: sql`${title}`,
        severity: sql`${severity}`,
        firstSeen: sql`min(${findings.firstSeen}, ${from})`,
        lastSeen: sql`max(${findings.lastSeen}, ${to})`,
        lastRun: sql`${run}`,
        revision: sql`${revision}`,
      })
      .where(eq(findings.id, id))
      .prepare(),
  };
});

/**
 * Gives a finding the title and severity of its leading match, records any change, and raises an alert if the severity
 * rose to `HIGH` or above. It runs once per batch, so an incident that is read in one go raises one alert, not one for
 * each rise.
 */
export function updateSeverity(store: Store, id: string, batch: BatchUpdate & { run: number }): void {
  const { severity: current, rules, update } = statements(store);
  const previous = batch.opened ? null : (current.get({ id })?.severity ?? null);
  const leading = leadingMatch(rules.all({ id }));
  const [severity, title] = [leading.severity, titleOf(store, id, leading)];
  update.run({ ...batch, id, title, severity, revision: incrementCounter(store, "revision") });
  if (severity === previous) return;
  const action = batch.opened ? "created" : "severity";
  recordChange(store, id, { actor: SYSTEM_ACTOR, action, from: previous, to: severity, detail: { title } });
  const rose = previous === null || severityRank(severity) > severityRank(previous);
  if (rose && atLeast(severity, "HIGH")) raiseAlert(store, { findingId: id, severity, title });
}

/** Marks a finding as blocked, or unmarks it, once the outcome of one of its calls has changed. */
export function updateTitle(store: Store, id: string): void {
  const { rules, retitle } = statements(store);
  retitle.run({ id, title: titleOf(store, id, leadingMatch(rules.all({ id }))) });
}

export function raiseAlert(store: Store, alert: { findingId: string; severity: Severity; title: string }): void {
  statements(store).alert.run({ ...alert, time: Date.now(), revision: incrementCounter(store, "revision") });
}
