/** A listing that stops at `--limit`, and says so. */
import { counted } from "../../../base/mod.ts";

export const MORE_ROWS = "There are more. Raise --limit to see them.";

/** One row more than fits shows that the list was cut short. */
export function rowsToFetch(limit: number | undefined): number | undefined {
  return limit === undefined ? undefined : limit + 1;
}

/** The rows that fit. `truncated` is undefined unless there were more, so JSON leaves it out. */
export function applyLimit<Row>(fetched: readonly Row[], limit = Infinity): { rows: Row[]; truncated?: true } {
  return { rows: fetched.slice(0, limit), truncated: fetched.length > limit || undefined };
}

/** What a listing adds to its JSON and to its view when `--limit` left items out. `countAll` runs only if there is a limit. */
export function checkLimit(
  limit: number | undefined,
  countAll: () => number,
  ...noun: [singular: string, plural?: string]
): { truncated?: true; hint?(): string } {
  if (limit === undefined) return {};
  const total = countAll();
  return total > limit ? { truncated: true, hint: () => `Showing ${limit} of ${counted(total, ...noun)}.` } : {};
}
