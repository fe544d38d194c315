import { and, desc, eq, gt, inArray, lt, lte, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { CaseStatus, CaseSummary, CaseTask, TaskStatus } from "../../contracts/mod.ts";
import { parseTaskId, partId } from "./ids.ts";
import { toCaseSummary } from "./summary.ts";

const { cases, caseMembers, caseTasks } = tables;

interface CaseFilter {
  statuses?: CaseStatus[];
  /** The name of its owner or its team. */
  owner?: string;
  /** The whole ID of a finding that it groups. */
  finding?: string;
  /** In the ID, the title or the summary. */
  search?: string;
  /** Only the cases that are listed after the one with this sort key. */
  after?: [createdAt: number, id: string];
  limit?: number;
}

export type TaskSortKey = [addedAt: number, n: number, caseId: string];

interface TaskFilter {
  caseId?: string;
  statuses?: TaskStatus[];
  assignee?: string;
  /** Only the tasks that are listed after the one with this sort key. */
  after?: TaskSortKey;
  limit?: number;
}

function matchesName(name: string | undefined, ...columns: SQLWrapper[]): SQL | undefined {
  return name === undefined ? undefined : sql`${name.trim()} COLLATE NOCASE IN (${sql.join(columns, sql`, `)})`;
}

/** The latest opened first. */
export function listCases(store: Store, filter: CaseFilter = {}): CaseSummary[] {
  const { statuses, owner, finding, search, after, limit = Number.MAX_SAFE_INTEGER } = filter;
  const text = sql`${cases.id} || ' ' || ${cases.title} || ' ' || coalesce(${cases.summary}, '')`;
  const grouping = store.db.select({ id: caseMembers.caseId }).from(caseMembers);
  const conditions = and(
    statuses && inArray(cases.status, statuses),
    matchesName(owner, cases.owner, cases.team),
    finding === undefined ? undefined : inArray(cases.id, grouping.where(eq(caseMembers.findingId, finding))),
    search === undefined ? undefined : sql`instr(lower(${text}), lower(${search}))`,
    after && and(lte(cases.createdAt, after[0]), or(lt(cases.createdAt, after[0]), gt(cases.id, after[1]))),
  );
  const query = store.db.select().from(cases).where(conditions).orderBy(desc(cases.createdAt), cases.id).limit(limit);
  return store.read(() => query.all().map((row) => toCaseSummary(store, row)));
}

/** The oldest first. */
export function listTasks({ db }: Store, filter: TaskFilter = {}): CaseTask[] {
  const { caseId, statuses, assignee, after, limit = Number.MAX_SAFE_INTEGER } = filter;
  const conditions = and(
    caseId === undefined ? undefined : eq(caseTasks.caseId, caseId),
    statuses && inArray(caseTasks.status, statuses),
    matchesName(assignee, caseTasks.assignee),
    after && sql`(${caseTasks.time}, ${caseTasks.n}, ${caseTasks.caseId}) > ${after}`,
  );
  return db
    .select({ task: caseTasks, case_title: cases.title })
    .from(caseTasks)
    .innerJoin(cases, eq(cases.id, caseTasks.caseId))
    .where(conditions)
    .orderBy(caseTasks.time, caseTasks.n, caseTasks.caseId)
    .limit(limit)
    .all()
    .map(({ task: { caseId, n, title, assignee, status, actor, time, updatedAt }, case_title }) => ({
      id: partId(caseId, "task", n),
      ...{ case: caseId, case_title, title, assignee, status },
      ...{ added_by: actor, added_at: formatTime(time), updated_at: formatTime(updatedAt) },
    }));
}

export function taskSortKey(task: CaseTask): TaskSortKey {
  return [Date.parse(task.added_at), parseTaskId(task.id).n, task.case];
}
