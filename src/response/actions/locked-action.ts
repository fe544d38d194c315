/** What executing and rolling back share: taking the lock, and recording when the work begins and ends. */
import { acquireLock, writeWhenFree } from "../../../db/mod.ts";
import type { ActionStep, ActionWork, Remediation } from "../../contracts/mod.ts";
import { cleanActorName } from "./actor.ts";
import type { ActionContext } from "./context.ts";
import { transitionError } from "./errors.ts";
import type { Executor, Job } from "./executor.ts";
import { findExecutor } from "./kinds.ts";
import { readAction, resolveActionId } from "./read.ts";
import { recordStep } from "./record-step.ts";
import type { TargetStatus } from "./target-status.ts";

/**
 * How long to wait for the store when recording the result. The work is already done, so a long wait beats losing it.
 */
const LOCK_TIMEOUT_MS = 30_000;

export interface LockedAction {
  /** Read after the lock was taken. So if it has `unfinished` work, that work is not running: it was interrupted. */
  action: Remediation;
  executor: Executor;
  job: Job<unknown>;
  /** Records that the work begins. Throws if the action has taken another step since it was read. */
  begin(work: ActionWork): Promise<void>;
  end(step: ActionStep, note: string, unfinished?: ActionWork): Promise<Remediation>;
  /** The target's state after the executor has thrown. */
  inspectAfterError(): Promise<TargetStatus["state"]>;
}

/**
 * Only one action of a class runs at a time, since two may have the same target. The lock is freed if the process dies.
 */
export async function withActionLock(
  context: ActionContext,
  request: { typed: string; actor: string },
  run: (locked: LockedAction) => Promise<Remediation>,
): Promise<Remediation> {
  const { store, config } = context;
  const [id, actor] = [resolveActionId(store, request.typed), cleanActorName(request.actor)];
  const executor = findExecutor(context, readAction(store, id).kind);
  using _lock = await acquireLock(store, executor.class, () => context.onWait?.());
  const action = readAction(store, id);
  if (action.kind !== executor.kind) throw transitionError("work on", action, "its kind changed just now");
  const job = { store, config, id, actor, detail: action.plan.detail };
  return await run({
    action,
    executor,
    job,
    begin: (work) =>
      writeWhenFree(store, () => {
        const { state, history } = readAction(store, id);
        if (history.length !== action.history.length)
          throw transitionError("work on", action, `it has just become ${state}`);
        recordStep(context, id, { step: `${work}_started`, actor, unfinished: work });
      }),
    end: (step, note, unfinished) =>
      writeWhenFree(store, () => recordStep(context, id, { step, actor, note, unfinished }), {
        lockTimeoutMs: LOCK_TIMEOUT_MS,
      }),
    inspectAfterError: () =>
      executor.inspect(job).then(
        ({ state }) => state,
        // `partial` keeps the work unfinished, so the next execute or rollback inspects the target again.
        () => "partial",
      ),
  });
}
