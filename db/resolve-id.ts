import { between } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import { type IdKind, MATCHES_FETCHED, onlyMatch, requireIdPrefix } from "../src/base/ids/mod.ts";
import type { Store } from "./store.ts";

/** The full ID in `column` that `typed` names, in full or by a unique prefix. Throws `not_found` otherwise. */
export function resolveId(
  { db }: Store,
  typed: string,
  { kind, column }: { kind: IdKind; column: SQLiteColumn },
): string {
  const start = requireIdPrefix(kind, typed);
  const query = db
    .select({ id: column })
    .from(column.table)
    .where(between(column, start, `${start}~`));
  const matches = query.orderBy(column).limit(MATCHES_FETCHED).all() as { id: string }[];
  return onlyMatch(kind, typed, matches).id;
}
