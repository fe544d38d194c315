import { Type } from "@sinclair/typebox";
import { writeWhenFree } from "../../../../db/mod.ts";
import type { App } from "../../../app/app.ts";
import { ProblemError, requireWord, requireWords } from "../../../base/mod.ts";
import { type CaseTask, CaseTaskSchema, PAGE_END, TASK_STATUSES } from "../../../contracts/mod.ts";
import { changeTask, listTasks, resolveCaseId } from "../../../response/cases/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { TaskPatch, TasksQuery } from "./case-bodies.ts";
import { pageOf } from "./paging.ts";

const BASE = "/api/v1/tasks";
const TASK_ID = /^(?:task:svc:)?(.+)-T([1-9]\d*)$/i;

export function taskRoutes({ store, afterChange }: App): Route[] {
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "tasks",
      summary: "The tasks of all cases, the oldest first",
      path: BASE,
      query: TasksQuery,
      response: Type.Object({ items: Type.Array(CaseTaskSchema), ...PAGE_END }),
      handle({ query }) {
        const statuses = requireWords("status", query.status, TASK_STATUSES);
        const caseId = query.case === undefined ? undefined : resolveCaseId(store, query.case);
        return pageOf<CaseTask>(
          {
            items: () => listTasks(store, { caseId, statuses, assignee: query.assignee }),
            placeOf: ({ added_at, id }) => [Date.parse(added_at), Number(TASK_ID.exec(id)?.[2]), id],
          },
          query,
        );
      },
    }),
    defineRoute({
      method: "PATCH",
      role: "operator",
      name: "changeTask",
      summary: "Finish, reopen or assign a task",
      path: `${BASE}/{id}`,
      id: "A task's ID, such as CASE-3F2A9C01B7D45E68-T1",
      body: TaskPatch,
      response: CaseTaskSchema,
      async handle({ id, body, caller: { actor } }) {
        const { assignee, status: typed } = body;
        const status = typed === undefined ? undefined : requireWord("/status", typed, TASK_STATUSES);
        const [, inCase, task] = TASK_ID.exec(id) ?? [];
        if (!inCase || !task) throw new ProblemError("not_found", "A task's ID looks like CASE-3F2A9C01B7D45E68-T1");
        const { tasks } = await writeWhenFree(store, () =>
          changeTask(store, inCase, { task, status, assignee, actor }),
        );
        await afterChange();
        return tasks[Number(task) - 1] as CaseTask;
      },
    }),
  ];
}
