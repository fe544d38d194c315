/** What each kind of action must implement. An executor never checks approvals: that is done before it is called. */
import type { Store } from "../../../db/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { ActionClass, Plan } from "../../contracts/mod.ts";
import type { TargetStatus } from "./target-status.ts";

export interface ExecutorContext {
  store: Store;
  config: Config;
}

export interface ActionRequest {
  target: string;
  parameters: Record<string, string>;
}

/** One approved action, while it is executed or rolled back. */
export interface Job<Detail> extends ExecutorContext {
  id: string;
  actor: string;
  /** The `detail` of its stored plan, which an earlier release may have written. */
  detail: Detail;
}

export interface Executor<Detail = unknown> {
  kind: string;
  class: ActionClass;
  /** One line for the help, which also says what the target is. */
  summary: string;
  /** The parameters that it takes, each with its description. */
  parameters: Record<string, string>;
  /**
   * Works out the plan, and changes nothing. The approval is bound to the plan's hash, so `detail` must hold all that
   * `execute` will use and a fingerprint of the target as it is now, as JSON without secrets. Throws a `ProblemError`
   * for a request that it cannot plan.
   */
  plan(request: ActionRequest, context: ExecutorContext): Promise<Plan<Detail>>;
  /** Compares the target with the plan. It is called before executing and before rolling back. */
  inspect(job: Job<Detail>): Promise<TargetStatus>;
  /** Completes the plan, starting from `before` or `partial`. Returns a sentence about the result. */
  execute(job: Job<Detail>): Promise<string>;
  /** Completes the rollback, starting from `after` or `partial`. Returns a sentence about the result. */
  rollback(job: Job<Detail>): Promise<string>;
}
