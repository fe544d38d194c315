/** Consequential actions: what is planned, who approved it, and what came of it. */
import { type Static, Type } from "@sinclair/typebox";

export const ACTION_CLASSES = [
  "publication",
  "disclosure",
  "scanner_change",
  "customer_control_change",
  "artifact_execution",
] as const;
export type ActionClass = (typeof ACTION_CLASSES)[number];

export const PlanSchema = Type.Object({
  /** In its normal form. */
  target: Type.String(),
  summary: Type.String(),
  steps: Type.Array(Type.String()),
  rollback: Type.Array(Type.String()),
  /** What no rollback can take back. */
  warnings: Type.Array(Type.String()),
  /** The ontology's entities that it concerns. */
  entities: Type.Array(Type.String()),
  detail: Type.Unknown(),
});
export type Plan<Detail = unknown> = Omit<Static<typeof PlanSchema>, "detail"> & { detail: Detail };
