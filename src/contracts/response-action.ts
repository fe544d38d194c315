/** Consequential actions: what is planned, who approved it, and what came of it. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";

export const ACTION_CLASSES = [
  "publication",
  "disclosure",
  "scanner_change",
  "customer_control_change",
  "artifact_execution",
] as const;
export type ActionClass = (typeof ACTION_CLASSES)[number];

const PlanSchema = Type.Object({
  /** Normalised, such as a whole ID or an absolute path. */
  target: Type.String(),
  summary: Type.String(),
  steps: Type.Array(Type.String()),
  rollback: Type.Array(Type.String()),
  /** What the approver should know, such as effects that a rollback cannot undo. */
  warnings: Type.Array(Type.String()),
  /** The ontology's entities that it concerns. */
  entities: Type.Array(Type.String()),
  detail: Type.Unknown(),
});
export type Plan<Detail = unknown> = Omit<Static<typeof PlanSchema>, "detail"> & { detail: Detail };

export const ACTION_STATES = [
  "proposed",
  "approved",
  "executed",
  "rolled_back",
  "rejected",
  "expired",
  "failed",
] as const;
export type ActionState = (typeof ACTION_STATES)[number];

/** The steps that take time, and so can be interrupted. */
const ACTION_WORK = ["execute", "rollback"] as const;
export type ActionWork = (typeof ACTION_WORK)[number];

/** An entry in an action's history: the state that it reached, or the start or the stop of its work. */
const ACTION_STEPS = [...ACTION_STATES, "execute_started", "rollback_started", "stopped"] as const;
export type ActionStep = (typeof ACTION_STEPS)[number];

export const RemediationSchema = Type.Object({
  id: Type.String(),
  kind: Type.String(),
  class: oneOf(ACTION_CLASSES),
  state: oneOf(ACTION_STATES),
  /** Work that has begun and not ended: it is running, or was interrupted. */
  unfinished: orNull(oneOf(ACTION_WORK)),
  target: Type.String(),
  parameters: Type.Record(Type.String(), Type.String()),
  finding: orNull(Type.String()),
  case: orNull(Type.String()),
  plan: PlanSchema,
  plan_hash: Type.String(),
  proposed_by: Type.String(),
  approval: orNull(
    Type.Object({ by: Type.String(), time: Type.String(), expires_at: Type.String(), plan_hash: Type.String() }),
  ),
  /** The result of its latest execution or rollback, or why it was rejected or expired. */
  result: orNull(Type.String()),
  created_at: Type.String(),
  updated_at: Type.String(),
  history: Type.Array(
    Type.Object({ time: Type.String(), actor: Type.String(), step: oneOf(ACTION_STEPS), note: orNull(Type.String()) }),
  ),
});
/** One action, with its plan, its approval and its history. */
export type Remediation = Static<typeof RemediationSchema>;

export const ActionKindSchema = Type.Object({
  kind: Type.String(),
  class: oneOf(ACTION_CLASSES),
  summary: Type.String(),
  parameters: Type.Record(Type.String(), Type.String(), { description: "Each parameter's name and description" }),
  aliases: Type.Array(Type.String()),
});
export type ActionKind = Static<typeof ActionKindSchema>;
