/** Every change to a case goes through here, so that each gets a history entry, an audit entry and a new revision. */
import { eq, max } from "drizzle-orm";
import { incrementCounter, type Store, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { CASE_LIMITS, type Case, type CaseChange } from "../../contracts/mod.ts";
import { countParts, type PartKind, resolveCaseId } from "./ids.ts";
import { readCase, readCaseRow } from "./read.ts";
import { cleanActor } from "./text.ts";

const { cases, caseHistory } = tables;

export interface CaseEditor {
  row: typeof cases.$inferSelect;
  /** The columns that every new part has, with the next free number. */
  nextPart(kind: PartKind): { caseId: string; n: number; actor: string; time: number };
  /** Adds an entry to the case's history and to the audit trail. */
  record(change: Pick<CaseChange, "action"> & Partial<Pick<CaseChange, "subject" | "from" | "to">>): void;
}

interface ChangeRequest {
  /** The case's ID, or a unique start of it. */
  typed: string;
  actor: string;
  evenIfClosed?: boolean;
}

export function checkCapacity(caseId: string, count: number, what: string): void {
  if (count <= CASE_LIMITS.parts) return;
  throw new ProblemError("invalid_request", `${caseId} is full: it may hold ${CASE_LIMITS.parts} ${what}`);
}

/**
 * Runs `work` in a transaction, and returns the case as it is afterwards. If `work` records nothing, the case is
 * untouched.
 */
export function changeCase(store: Store, request: ChangeRequest, work: (editor: CaseEditor) => void): Case {
  return store.write(() => {
    const row = readCaseRow(store, resolveCaseId(store, request.typed));
    const caseId = row.id;
    if (row.status === "closed" && !request.evenIfClosed) {
      throw new ProblemError("invalid_transition", `Cannot change ${caseId}: it is closed, and takes only notes`);
    }
    const [actor, time] = [cleanActor(request.actor), Math.max(Date.now(), row.updatedAt)];
    const history = store.db.select({ n: max(caseHistory.n) }).from(caseHistory);
    const before = history.where(eq(caseHistory.caseId, caseId)).get()?.n ?? 0;
    let last = before;
    work({
      row,
      nextPart(kind) {
        const n = countParts(store, caseId, kind) + 1;
        checkCapacity(caseId, n, `${kind} entries`);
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
      const revision = incrementCounter(store, "revision");
      store.db.update(cases).set({ updatedAt: time, revision }).where(eq(cases.id, caseId)).run();
    }
    return readCase(store, caseId);
  });
}
