/** What executing and rolling back share: the lock, and the record of their beginning and end. */
import { lockBeside, writeWhenFree } from "../../../db/mod.ts";
import type { ActionStep, ActionWork, Remediation } from "../../contracts/mod.ts";
import type { Executor, Job, Standing } from "./executor.ts";
import { actorOf, type Gate } from "./gate.ts";
import { executorOf } from "./kinds.ts";
import { readAction, resolveActionId } from "./read.ts";
import { recordStep, refusal } from "./record.ts";

/** The work is done by then, so it is worth waiting to say so. */
const LOCK_TIMEOUT_MS = 30_000;

export interface Work {
  /** As it was once the lock was taken. So work that it calls unfinished is not running: it was cut short. */
  action: Remediation;
  executor: Executor;
  job: Job<unknown>;
  /** Commits that the work begins, unless the action has moved on meanwhile. */
  begin(work: ActionWork): Promise<void>;
  end(step: ActionStep, note: string, unfinished?: ActionWork): Promise<Remediation>;
  /** Where the target stands after the executor threw. */
  aftermath(): Promise<Standing["state"]>;
}

/** One action of a class runs at a time, since two may have the same target. The lock ends with its process. */
export async function underLock(
  gate: Gate,
  request: { typed: string; actor: string },
  run: (work: Work) => Promise<Remediation>,
): Promise<Remediation> {
  const { store, config } = gate;
  const [id, actor] = [resolveActionId(store, request.typed), actorOf(request.actor)];
  const executor = executorOf(gate, readAction(store, id).kind);
  using _lock = await lockBeside(store, executor.class, () => gate.onWait?.());
  const action = readAction(store, id);
  if (action.kind !== executor.kind) throw refusal("work on", action, "its kind changed just now");
  const job = { store, config, id, actor, detail: action.plan.detail };
  return await run({
    action,
    executor,
    job,
    begin: (work) =>
      writeWhenFree(store, () => {
        const { state, history } = readAction(store, id);
        if (history.length !== action.history.length) throw refusal("work on", action, `it has just become ${state}`);
        recordStep(gate, id, { step: `${work}_started`, actor, unfinished: work });
      }),
    end: (step, note, unfinished) =>
      writeWhenFree(store, () => recordStep(gate, id, { step, actor, note, unfinished }), {
        lockTimeoutMs: LOCK_TIMEOUT_MS,
      }),
    aftermath: () =>
      executor.inspect(job).then(
        ({ state }) => state,
        // Leaves the work open, for a later look to settle.
        () => "partial",
      ),
  });
}
