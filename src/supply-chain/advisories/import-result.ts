import { ADVISORY_LIMITS } from "./limits.ts";

export interface ImportCounts {
  added: number;
  updated: number;
  unchanged: number;
  /** Skipped, because the store has a newer one. */
  older: number;
}

export interface ImportProblem {
  /** The file, and the line, index or entry in it. */
  place: string;
  reason: string;
}

export interface ImportResult {
  records: ImportCounts;
  kev: ImportCounts & { removed: number };
  epss: ImportCounts;
  /** How many files, records and rows could not be read. */
  failed: number;
  /** The first of those failures, up to a limit. */
  problems: ImportProblem[];
  problems_truncated?: true;
}

export function emptyImportResult(): ImportResult {
  const none = { added: 0, updated: 0, unchanged: 0, older: 0 };
  return { records: { ...none }, kev: { ...none, removed: 0 }, epss: { ...none }, failed: 0, problems: [] };
}

export function addProblem(result: ImportResult, place: string, reason: string): void {
  if (++result.failed <= ADVISORY_LIMITS.problems) result.problems.push({ place, reason });
  else result.problems_truncated = true;
}
