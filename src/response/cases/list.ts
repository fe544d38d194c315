import { and, desc, eq, inArray, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { CaseStatus, CaseSummary, CaseTask, TaskStatus } from "../../contracts/mod.ts";
import { partId } from "./ids.ts";
import { summaryOf } from "./summary.ts";

const { cases, caseMembers, caseTasks } = tables;

interface CaseFilter {
  statuses?: CaseStatus[];
  /** The name of its owner or its team. */
  owner?: string;
  /** The whole ID of a finding that it groups. */
  finding?: string;
  /** In the ID, the title or the summary. */
  search?: string;
  /** Only those opened no later than this. */
  until?: number;
}

function isNamed(name: string | undefined, ...columns: SQLWrapper[]): SQL | undefined {
  return name === undefined ? undefined : sql`${name.trim()} COLLATE NOCASE IN (${sql.join(columns, sql`, `)})`;
}

/** The latest opened first. */
export function* listCases(store: Store, filter: CaseFilter = {}): Generator<CaseSummary> {
  const { statuses, owner, finding, search, until } = filter;
  const text = sql`${cases.id} || ' ' || ${cases.title} || ' ' || coalesce(${cases.summary}, '')`;
  const grouping = store.db.select({ id: caseMembers.caseId }).from(caseMembers);
  const fits = and(
    statuses && inArray(cases.status, statuses),
    isNamed(owner, cases.owner, cases.team),
    finding === undefined ? undefined : inArray(cases.id, grouping.where(eq(caseMembers.findingId, finding))),
    search === undefined ? undefined : sql`instr(lower(${text}), lower(${search}))`,
    until === undefined ? undefined : sql`${cases.createdAt} <= ${until}`,
  );
  const rows = store.db.select().from(cases).where(fits).orderBy(desc(cases.createdAt), cases.id).all();
  for (const row of rows) yield summaryOf(store, row);
}

/** The oldest first. */
export function listTasks(
  { db }: Store,
  { caseId, statuses, assignee }: { caseId?: string; statuses?: TaskStatus[]; assignee?: string } = {},
): CaseTask[] {
  const fits = and(
    caseId === undefined ? undefined : eq(caseTasks.caseId, caseId),
    statuses && inArray(caseTasks.status, statuses),
    isNamed(assignee, caseTasks.assignee),
  );
  return db
    .select({ task: caseTasks, case_title: cases.title })
    .from(caseTasks)
    .innerJoin(cases, eq(cases.id, caseTasks.caseId))
    .where(fits)
    .orderBy(caseTasks.time, caseTasks.n, caseTasks.caseId)
    .all()
    .map(({ task: { caseId, n, title, assignee, status, actor, time, updatedAt }, case_title }) => ({
      id: partId(caseId, "task", n),
      ...{ case: caseId, case_title, title, assignee, status },
      ...{ added_by: actor, added_at: formatTime(time), updated_at: formatTime(updatedAt) },
    }));
}
