/** What the gate asks of each kind of action. An executor never decides whether it may run. */
import type { Store } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { ActionClass, Plan } from "../../contracts/mod.ts";

export interface Surroundings {
  store: Store;
  config: Config;
}

export interface ActionRequest {
  target: string;
  parameters: Record<string, string>;
}

/** One approved action, while it is carried out or taken back. */
export interface Job<Detail> extends Surroundings {
  id: string;
  actor: string;
  detail: Detail;
}

/**
 * Where the target stands: as it was when the plan was made, half-way through the plan or its rollback, as the plan
 * leaves it, or `changed` by someone else. `unknowable` is for an act that leaves no trace here, such as sending.
 */
export type Standing = { state: "before" | "partial" | "after" | "unknowable" } | { state: "changed"; reason: string };

export interface Executor<Detail = unknown> {
  kind: string;
  class: ActionClass;
  /** One line for the help, with what the target is. */
  summary: string;
  /** The parameters that it takes, each with its meaning. */
  parameters: Record<string, string>;
  /**
   * Changes nothing. `detail` is JSON without secrets, and holds all that `execute` will use and a fingerprint of the
   * target as it is now, since the approval is bound to its hash. Throws a `ProblemError` for what it refuses.
   */
  plan(request: ActionRequest, around: Surroundings): Promise<Plan<Detail>>;
  inspect(job: Job<Detail>): Promise<Standing>;
  /** Finishes the plan from `before` or `partial`, and says what came of it. */
  execute(job: Job<Detail>): Promise<string>;
  /** Finishes the rollback from `after` or `partial`, and says what came of it. */
  rollback(job: Job<Detail>): Promise<string>;
}
