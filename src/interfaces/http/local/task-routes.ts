import { Type } from "@sinclair/typebox";
import type { App } from "../../../app/app.ts";
import { changeTask } from "../../../app/cases.ts";
import { parsePageRequest, requireWords, toPage } from "../../../base/mod.ts";
import { type CaseTask, CaseTaskSchema, PAGE_END, TASK_STATUSES } from "../../../contracts/mod.ts";
import { listTasks, parseTaskId, resolveCaseId, type TaskSortKey, taskSortKey } from "../../../response/cases/mod.ts";
import { defineRoute, type Route } from "../mod.ts";
import { TaskPatch, TasksQuery } from "./case-bodies.ts";

const BASE = "/api/v1/tasks";

export function taskRoutes(app: App): Route[] {
  const { store } = app;
  return [
    defineRoute({
      method: "GET",
      role: "read",
      name: "tasks",
      summary: "List the tasks of all cases, oldest first",
      path: BASE,
      query: TasksQuery,
      response: Type.Object({ items: Type.Array(CaseTaskSchema), ...PAGE_END }),
      handle({ query }) {
        const statuses = requireWords("status", query.status, TASK_STATUSES);
        const caseId = query.case === undefined ? undefined : resolveCaseId(store, query.case);
        const request = parsePageRequest<TaskSortKey>(query, "number number string");
        const { after, limit } = request;
        const found = listTasks(store, { caseId, statuses, assignee: query.assignee, after, limit: limit + 1 });
        return toPage(found, request, taskSortKey);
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
        const { caseId, n } = parseTaskId(id);
        const update = await changeTask(app, caseId, { ...body, task: String(n), actor });
        return update.case.tasks[n - 1] as CaseTask;
      },
    }),
  ];
}
