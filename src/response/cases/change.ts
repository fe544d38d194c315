/** The one way in which a case changes: in a transaction, with a line of history, an audit entry and a new revision. */
import { eq, max } from "drizzle-orm";
import { nextCount, type Store, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { CASE_LIMITS, type Case, type CaseChange } from "../../contracts/mod.ts";
import { countParts, type PartKind, resolveCaseId } from "./ids.ts";
import { readCase, rowOf } from "./read.ts";
import { actorOf } from "./text.ts";

const { cases, caseHistory } = tables;

export interface Changing {
  row: typeof cases.$inferSelect;
  /** The leading columns of a new part. */
  next(kind: PartKind): { caseId: string; n: number; actor: string; time: number };
  record(change: Pick<CaseChange, "action"> & Partial<Pick<CaseChange, "subject" | "from" | "to">>): void;
}

interface Request {
  /** The case's ID, or a unique start of it. */
  typed: string;
  actor: string;
  evenIfClosed?: boolean;
}

export function checkRoom(caseId: string, count: number, what: string): void {
  if (count <= CASE_LIMITS.parts) return;
  throw new ProblemError("invalid_request", `${caseId} is full: it may hold ${CASE_LIMITS.parts} ${what}`);
}

/** Gives the case as it is afterwards. If `work` records nothing, the case is untouched. */
export function changeCase(store: Store, request: Request, work: (changing: Changing) => void): Case {
  return store.write(() => {
    const row = rowOf(store, resolveCaseId(store, request.typed));
    const caseId = row.id;
    if (row.status === "closed" && !request.evenIfClosed) {
      throw new ProblemError("invalid_transition", `Cannot change ${caseId}: it is closed, and takes only notes`);
    }
    const [actor, time] = [actorOf(request.actor), Math.max(Date.now(), row.updatedAt)];
    const history = store.db.select({ n: max(caseHistory.n) }).from(caseHistory);
    const before = history.where(eq(caseHistory.caseId, caseId)).get()?.n ?? 0;
    let last = before;
    work({
      row,
      next(kind) {
        const n = countParts(store, caseId, kind) + 1;
        checkRoom(caseId, n, `${kind} entries`);
        return { caseId, n, actor, time };
      },
      record({ action, ...detail }) {
        store.db
          .insert(caseHistory)
          .values({ caseId, n: ++last, actor, time, action, ...detail })
          .run();
        appendAudit(store, { actor, action: `case.${action}`, subject: caseId, detail });
      },
    });
    if (last > before) {
      const revision = nextCount(store, "revision");
      store.db.update(cases).set({ updatedAt: time, revision }).where(eq(cases.id, caseId)).run();
    }
    return readCase(store, caseId);
  });
}
