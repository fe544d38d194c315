import { eq } from "drizzle-orm";
import { nextCount, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { findWord, ProblemError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import {
  ACTION_STATES,
  type ActionState,
  type ActionStep,
  type ActionWork,
  type Remediation,
} from "../../contracts/mod.ts";
import { type Gate, nowOf } from "./gate.ts";
import { readAction } from "./read.ts";

const { actions, actionHistory } = tables;

const NOTE_LENGTH = 4000;

interface Entry {
  step: ActionStep;
  actor: string;
  note?: string;
  /** The work that is left open after it. */
  unfinished?: ActionWork;
}

/** The one way that an action changes: its row, its history and the audit trail, in the caller's transaction. */
export function recordStep(gate: Gate, id: string, { step, actor, note: typed, unfinished }: Entry): Remediation {
  const { store } = gate;
  const note = typed ? cleanText(typed, NOTE_LENGTH) : undefined;
  const before = readAction(store, id);
  // A clock that is set back must not reorder the history.
  const time = Math.max(nowOf(gate), Date.parse(before.updated_at));
  store.db
    .update(actions)
    .set({
      state: findWord(step, ACTION_STATES),
      unfinished: unfinished ?? null,
      result: step === "proposed" || step === "approved" ? null : note,
      updatedAt: time,
      revision: nextCount(store, "revision"),
    })
    .where(eq(actions.id, id))
    .run();
  store.db.insert(actionHistory).values({ actionId: id, time, actor, step, note }).run();
  const { kind, target, plan_hash } = before;
  const expires_at = step === "approved" ? before.approval?.expires_at : undefined;
  const detail = { kind, target: cleanText(target, NOTE_LENGTH), plan_hash, expires_at, note };
  appendAudit(store, { actor, action: `action.${step}`, subject: id, detail });
  return readAction(store, id);
}

export function refusal(verb: string, { id }: Remediation, reason: string): ProblemError {
  return new ProblemError("invalid_transition", `Cannot ${verb} ${id}: ${cleanText(reason, NOTE_LENGTH)}`);
}

const WHY_NOT: Record<ActionState, string> = {
  proposed: "it has not been approved",
  approved: "it is approved, and has not been executed",
  executed: "it has already been executed",
  rolled_back: "it has been rolled back",
  rejected: "it was rejected",
  expired: "its approval has expired. Propose it again",
  failed: "it has failed",
};

export function expectState(verb: string, action: Remediation, states: ActionState[]): void {
  if (!states.includes(action.state)) throw refusal(verb, action, WHY_NOT[action.state]);
}
