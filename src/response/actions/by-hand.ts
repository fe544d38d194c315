/** Steps that secops has no means to take. Their plan says so, and opens a case with the step as its task. */

import { ProblemError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";
import { CASE_LIMITS, type Plan } from "../../contracts/mod.ts";
import type { Executor, Job, Surroundings } from "./executor.ts";
import { type CaseDetail, openCaseAction } from "./open-case.ts";
import { OutOfReach } from "./refusal.ts";

/** The step in words, for an entity's ID. */
type Step = (id: string) => string;

async function planTask(target: string, around: Surroundings, step: Step, why: string): Promise<Plan<CaseDetail>> {
  const plan = await openCaseAction.plan({ target, parameters: {} }, around);
  const task = cleanText(step(plan.target), CASE_LIMITS.text.title);
  return {
    ...plan,
    summary: `Open a case with a task for a person: ${task}`,
    steps: [...plan.steps, `Add the task "${task}"`],
    warnings: [`secops cannot do this itself: ${why}.`, "A rollback does not undo what a person has done."],
    detail: { ...plan.detail, task },
  };
}

function byHand(kind: string, about: string, step: Step, why: string): Executor<CaseDetail> {
  return {
    ...openCaseAction,
    kind,
    summary: `Open a case that asks a person to ${about}. The target is the entity's ID`,
    parameters: {},
    plan: ({ target }, around) => planTask(target, around, step, why),
  };
}

export const holdDeployment = byHand(
  "hold_deployment",
  "hold deployments",
  (id) => `Hold further deployments of ${id}`,
  "it has no access to a deployment pipeline",
);

export const requireApprovals = byHand(
  "require_approvals",
  "have agents ask before sensitive calls",
  (id) => `Have the agents of ${id} ask before each sensitive call`,
  "it does not change a runtime's settings",
);

/** Leaves to a person an entity that is out of the executor's reach. A target that is no entity stays refused. */
export function orByHand(executor: Executor, step: Step): Executor {
  const workerOf = ({ detail }: Job<unknown>): Executor => ("task" in (detail as object) ? openCaseAction : executor);
  return {
    ...executor,
    plan: (request, around) =>
      executor.plan(request, around).catch((refusal) => {
        if (!(refusal instanceof OutOfReach)) throw refusal;
        return planTask(request.target, around, step, refusal.why).catch((error) => {
          throw error instanceof ProblemError ? refusal : error;
        });
      }),
    inspect: (job) => workerOf(job).inspect(job),
    execute: (job) => workerOf(job).execute(job),
    rollback: (job) => workerOf(job).rollback(job),
  };
}
