import { eq } from "drizzle-orm";
import { incrementCounter, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { findWord } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { ACTION_STATES, type ActionStep, type ActionWork, type Remediation } from "../../contracts/mod.ts";
import { type ActionContext, currentTime } from "./context.ts";
import { readAction } from "./read.ts";

const { actions, actionHistory } = tables;

const MAX_NOTE_LENGTH = 4000;

interface StepEntry {
  step: ActionStep;
  actor: string;
  note?: string;
  /** The work that is still unfinished after this step. */
  unfinished?: ActionWork;
}

/**
 * Every change to an action goes through here. It writes the row, the history and the audit trail in the caller's
 * transaction.
 */
export function recordStep(
  context: ActionContext,
  id: string,
  { step, actor, note: typed, unfinished }: StepEntry,
): Remediation {
  const { store } = context;
  const note = typed ? cleanText(typed, MAX_NOTE_LENGTH) : undefined;
  const before = readAction(store, id);
  // A clock that is set back must not reorder the history.
  const time = Math.max(currentTime(context), Date.parse(before.updated_at));
  store.db
    .update(actions)
    .set({
      state: findWord(step, ACTION_STATES),
      unfinished: unfinished ?? null,
      result: step === "proposed" || step === "approved" ? null : note,
      updatedAt: time,
      revision: incrementCounter(store, "revision"),
    })
    .where(eq(actions.id, id))
    .run();
  store.db.insert(actionHistory).values({ actionId: id, time, actor, step, note }).run();
  const { kind, target, plan_hash } = before;
  const expires_at = step === "approved" ? before.approval?.expires_at : undefined;
  const detail = { kind, target: cleanText(target, MAX_NOTE_LENGTH), plan_hash, expires_at, note };
  appendAudit(store, { actor, action: `action.${step}`, subject: id, detail });
  return readAction(store, id);
}
