/**
 * Machines cloned from one image share its transcripts, and so report the same findings. The edge gives each finding to
 * the first machine that syncs it, and rejects the others' batches. This recovers the rest of such a batch.
 */
import { ProblemError } from "../../base/mod.ts";
import type { SyncBody } from "../../contracts/mod.ts";

const FINDING_ID = /OCF-[0-9A-F]{16}/g;

/** The rejected body without the records about the findings that the error points at. Undefined if nothing is left. */
export function withoutForeignFindings(bytes: string, error: unknown): SyncBody | undefined {
  const body: SyncBody = JSON.parse(bytes);
  const errors = (error instanceof ProblemError && error.errors) || [];
  const foreign = new Set(errors.flatMap(({ path }) => findFindingIds(valueAt(body, path))));
  const isOwn = (record: unknown): boolean => !findFindingIds(record).some((id) => foreign.has(id));
  const lists = Object.entries<unknown>(body).filter((entry): entry is [string, unknown[]] => Array.isArray(entry[1]));
  const kept = lists.map(([name, records]) => [name, records.filter(isOwn)] as const);
  const isWorthSending = foreign.size > 0 && kept.some(([, records]) => records.length > 0);
  return isWorthSending ? { ...body, ...Object.fromEntries(kept) } : undefined;
}

function valueAt(body: SyncBody, pointer: string): unknown {
  const [, ...steps] = pointer.split("/");
  const value = steps.reduce<unknown>((parent, step) => Reflect.get(Object(parent), step), body);
  return typeof value === "string" ? value : undefined;
}

function findFindingIds(value: unknown): string[] {
  return JSON.stringify(value ?? "").match(FINDING_ID) ?? [];
}
