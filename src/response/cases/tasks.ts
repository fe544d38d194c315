import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import type { Case, TaskStatus } from "../../contracts/mod.ts";
import { changeCase } from "./change.ts";
import { partId, resolvePart } from "./ids.ts";
import { lineOf, nameOf } from "./text.ts";

const { caseTasks } = tables;

export function addTask(store: Store, typed: string, task: { title: string; assignee?: string; actor: string }): Case {
  const title = lineOf("title", task.title);
  const assignee = task.assignee === undefined ? null : nameOf("assignee", task.assignee);
  return changeCase(store, { typed, actor: task.actor }, ({ row: { id }, next, record }) => {
    const part = next("task");
    store.db
      .insert(caseTasks)
      .values({ ...part, title, assignee, status: "open", updatedAt: part.time })
      .run();
    record({ action: "task", subject: partId(id, "task", part.n), to: title });
  });
}

interface TaskChange {
  task: string;
  status?: TaskStatus;
  /** `null` for nobody. */
  assignee?: string | null;
  actor: string;
}

/** A task can outlive its case's closing, so this works on a closed case too. */
export function changeTask(store: Store, typed: string, { task, status, assignee, actor }: TaskChange): Case {
  const wanted = { status, assignee: typeof assignee === "string" ? nameOf("assignee", assignee) : assignee };
  return changeCase(store, { typed, actor, evenIfClosed: true }, ({ row: { id }, record }) => {
    const n = resolvePart(store, id, { kind: "task", typed: task });
    const named = and(eq(caseTasks.caseId, id), eq(caseTasks.n, n));
    const held = store.db.select().from(caseTasks).where(named).get();
    for (const field of ["status", "assignee"] as const) {
      const [from, to] = [held?.[field], wanted[field]];
      if (to === undefined || to === from) continue;
      store.db
        .update(caseTasks)
        .set({ [field]: to, updatedAt: Date.now() })
        .where(named)
        .run();
      record({ action: `task_${field}`, subject: partId(id, "task", n), from, to });
    }
  });
}
