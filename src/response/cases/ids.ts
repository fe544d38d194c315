import { resolveId, type Store, tables } from "../../../db/mod.ts";
import { ProblemError, SecopsError } from "../../base/mod.ts";
import { cleanText } from "../../base/redact/mod.ts";

const { cases } = tables;

const LETTERS = { evidence: "E", hypothesis: "H", task: "T" } as const;
const TABLES = { evidence: "case_evidence", hypothesis: "case_hypotheses", task: "case_tasks" } as const;
export type PartKind = keyof typeof LETTERS;

export function notFound(message: string): ProblemError {
  return new ProblemError("not_found", cleanText(message, 500));
}

/** From a unique start of an ID, in any case, with or without its `CASE-`. */
export function resolveCaseId(store: Store, typed: string): string {
  return resolveId(store, typed, { kind: "case", column: cases.id });
}

export function partId(caseId: string, kind: PartKind, n: number): string {
  return `${caseId}-${LETTERS[kind]}${n}`;
}

/** Parts are never deleted, so this is also the last one's number. */
export function countParts({ sqlite }: Store, caseId: string, kind: PartKind): number {
  const query = sqlite.query<{ n: number }, [string]>(`SELECT count(*) AS n FROM ${TABLES[kind]} WHERE case_id = ?`);
  return query.get(caseId)?.n ?? 0;
}

/** The number of a part that was typed as its whole ID, as `E1` or as `1`. */
export function resolvePart(store: Store, caseId: string, { kind, typed }: { kind: PartKind; typed: string }): number {
  const letter = LETTERS[kind];
  const n = Number(new RegExp(`^(?:${caseId}-)?${letter}?(\\d{1,9})$`, "i").exec(typed.trim())?.[1]);
  const last = countParts(store, caseId, kind);
  if (n >= 1 && n <= last) return n;
  const known = last === 0 ? "none" : last === 1 ? `only ${letter}1` : `${letter}1 to ${letter}${last}`;
  throw notFound(`${caseId} has no ${kind} "${typed}": it has ${known}`);
}

/** Runs another folder's look-up by a typed name, so that a miss is `not_found` like our own. */
export function lookUp<Found>(find: () => Found): Found {
  try {
    return find();
  } catch (error) {
    throw error instanceof SecopsError ? notFound(error.message) : error;
  }
}
