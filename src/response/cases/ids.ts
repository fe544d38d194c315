/** The IDs of a case, and of its numbered parts: evidence (`CASE-…-E1`), hypotheses (`-H1`) and tasks (`-T1`). */
import { count, eq } from "drizzle-orm";
import { resolveId, type Store, tables } from "../../../db/mod.ts";
import { notFound } from "../../base/ids/mod.ts";

const { cases, caseEvidence, caseHypotheses, caseTasks } = tables;

const LETTERS = { evidence: "E", hypothesis: "H", task: "T" } as const;
const TABLES = { evidence: caseEvidence, hypothesis: caseHypotheses, task: caseTasks };
export type PartKind = keyof typeof LETTERS;

export function resolveCaseId(store: Store, typed: string): string {
  return resolveId(store, typed, { kind: "case", column: cases.id });
}

export function partId(caseId: string, kind: PartKind, n: number): string {
  return `${caseId}-${LETTERS[kind]}${n}`;
}

/** Splits a task's ID, or its ontology ID, into the case's ID as it was typed and the task's number. */
export function parseTaskId(typed: string): { caseId: string; n: number } {
  const [, caseId, n] = /^(?:task:svc:)?(.+)-T([1-9]\d*)$/i.exec(typed) ?? [];
  if (!caseId) throw notFound("task", typed, "an ID looks like CASE-3F2A9C01B7D45E68-T1");
  return { caseId, n: Number(n) };
}

/** Parts are never deleted, so this is also the last one's number. */
export function countParts({ db }: Store, caseId: string, kind: PartKind): number {
  const table = TABLES[kind];
  return db.select({ n: count() }).from(table).where(eq(table.caseId, caseId)).get()?.n ?? 0;
}

/** The number of a part that was typed as its whole ID, as `E1` or as `1`. */
export function resolvePart(store: Store, caseId: string, { kind, typed }: { kind: PartKind; typed: string }): number {
  const letter = LETTERS[kind];
  const n = Number(new RegExp(`^(?:${caseId}-)?${letter}?(\\d{1,9})$`, "i").exec(typed.trim())?.[1]);
  const last = countParts(store, caseId, kind);
  if (n >= 1 && n <= last) return n;
  const known = last === 0 ? "none" : last === 1 ? `only ${letter}1` : `${letter}1 to ${letter}${last}`;
  throw notFound(kind, typed, `${caseId} has ${known}`);
}
