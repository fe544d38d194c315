import type { Executor, ExecutorContext } from "./executor.ts";

/** What every step of an action is given. */
export interface ActionContext extends ExecutorContext {
  /** By default, the built-in ones. */
  executors?: readonly Executor[];
  now?(): number;
  /** Called once if the step has to wait for another action of the same class to end. */
  onWait?(): void;
}

export function currentTime({ now = Date.now }: ActionContext): number {
  return now();
}
