/** The servers, skills, plugins and hooks that scans have found in agents' settings. */
import { and, gt, isNull } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";

const { configuredItems } = tables;

export type ConfiguredItemRow = typeof configuredItems.$inferSelect;

export interface ConfiguredItemFilter {
  /** Only the rows that changed after this revision. */
  after?: number;
  includeRemoved?: boolean;
  limit?: number;
}

/** In order of revision. */
export function listConfiguredItems({ db }: Store, filter: ConfiguredItemFilter = {}): ConfiguredItemRow[] {
  const { after = 0, includeRemoved = false, limit = -1 } = filter;
  return db
    .select()
    .from(configuredItems)
    .where(and(gt(configuredItems.revision, after), includeRemoved ? undefined : isNull(configuredItems.removedAt)))
    .orderBy(configuredItems.revision)
    .limit(limit)
    .all();
}
