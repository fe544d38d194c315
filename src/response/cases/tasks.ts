import { and, eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import type { Case, TaskStatus } from "../../contracts/mod.ts";
import { changeCase } from "./change.ts";
import { partId, resolvePart } from "./ids.ts";
import { cleanLine, cleanName } from "./text.ts";

const { caseTasks } = tables;

export interface NewTask {
  title: string;
  assignee?: string;
  actor: string;
}

export function addTask(store: Store, typed: string, task: NewTask): Case {
  const title = cleanLine("title", task.title);
  const assignee = task.assignee === undefined ? null : cleanName("assignee", task.assignee);
  return changeCase(store, { typed, actor: task.actor }, ({ row: { id }, nextPart, record }) => {
    const part = nextPart("task");
    store.db
      .insert(caseTasks)
      .values({ ...part, title, assignee, status: "open", updatedAt: part.time })
      .run();
    record({ action: "task", subject: partId(id, "task", part.n), to: title });
  });
}

export interface TaskChange {
  /** Its whole ID, `T1` or `1`. */
  task: string;
  status?: TaskStatus;
  /** `null` for nobody. */
  assignee?: string | null;
  actor: string;
}

/** A task may still be open when its case is closed, so this works on a closed case too. */
export function changeTask(store: Store, typed: string, { task, status, assignee, actor }: TaskChange): Case {
  const wanted = { status, assignee: typeof assignee === "string" ? cleanName("assignee", assignee) : assignee };
  return changeCase(store, { typed, actor, evenIfClosed: true }, ({ row: { id }, record }) => {
    const n = resolvePart(store, id, { kind: "task", typed: task });
    const isThisTask = and(eq(caseTasks.caseId, id), eq(caseTasks.n, n));
    const stored = store.db.select().from(caseTasks).where(isThisTask).get();
    for (const field of ["status", "assignee"] as const) {
      const [from, to] = [stored?.[field], wanted[field]];
      if (to === undefined || to === from) continue;
      store.db
        .update(caseTasks)
        .set({ [field]: to, updatedAt: Date.now() })
        .where(isThisTask)
        .run();
      record({ action: `task_${field}`, subject: partId(id, "task", n), from, to });
    }
  });
}
