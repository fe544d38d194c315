/** Steps that secops cannot take itself. The plan says so, and executing it opens a case with the step as a task. */

import { ProblemError } from "../../../base/mod.ts";
import { cleanText } from "../../../base/redact/mod.ts";
import { CASE_LIMITS, type Plan } from "../../../contracts/mod.ts";
import { NotAutomatableError } from "../errors.ts";
import type { Executor, ExecutorContext, Job } from "../executor.ts";
import { type CaseDetail, openCaseAction } from "./open-case.ts";

interface ManualTask {
  /** The task's title, given the entity's ID. */
  title(entityId: string): string;
  /** Why secops cannot do it. */
  reason: string;
}

async function planTask(
  target: string,
  context: ExecutorContext,
  { title, reason }: ManualTask,
): Promise<Plan<CaseDetail>> {
  const plan = await openCaseAction.plan({ target, parameters: {} }, context);
  const task = cleanText(title(plan.target), CASE_LIMITS.text.title);
  return {
    ...plan,
    summary: `Open a case with a task for a person: ${task}`,
    steps: [...plan.steps, `Add the task "${task}"`],
    warnings: [
      `secops cannot do this itself: ${reason}.`,
      "A rollback does not undo what a person has done.",
      ...plan.warnings,
    ],
    detail: { ...plan.detail, task },
  };
}

/** The executor of a kind that is always left to a person. */
export function manualTaskExecutor({
  kind,
  summary,
  ...task
}: Pick<Executor, "kind" | "summary"> & ManualTask): Executor<CaseDetail> {
  return {
    ...openCaseAction,
    kind,
    summary,
    parameters: {},
    plan: ({ target }, context) => planTask(target, context, task),
  };
}

/**
 * Plans a task for a person when the executor throws a `NotAutomatableError`. If the target is not an entity in the
 * ontology either, the executor's own error is thrown.
 */
export function withManualFallback(executor: Executor, title: ManualTask["title"]): Executor {
  const executorFor = ({ detail }: Job<unknown>): Executor =>
    "task" in (detail as object) ? openCaseAction : executor;
  return {
    ...executor,
    plan: (request, context) =>
      executor.plan(request, context).catch((original) => {
        if (!(original instanceof NotAutomatableError)) throw original;
        return planTask(request.target, context, { title, reason: original.reason }).catch((error) => {
          throw error instanceof ProblemError ? original : error;
        });
      }),
    inspect: (job) => executorFor(job).inspect(job),
    execute: (job) => executorFor(job).execute(job),
    rollback: (job) => executorFor(job).rollback(job),
  };
}
