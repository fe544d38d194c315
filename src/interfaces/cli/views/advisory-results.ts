/** What the `advisories` commands print. */

import type { AdvisoryImportResult } from "../../../app/advisories.ts";
import { type AdvisoryFilter, hasMoreAdvisories, listAdvisories } from "../../../supply-chain/mod.ts";
import type { Context } from "../context.ts";
import { jsonList, type Result } from "../result.ts";
import { advisoryImportLines, advisoryTable } from "./advisory-views.ts";
import { MORE_ROWS } from "./limited-list.ts";

/** For the table. JSON has no limit unless one is given. */
export const DEFAULT_LIMIT = 50;

export function advisoryImportResult({ view }: Context, result: AdvisoryImportResult): Result {
  const { problems, failed, findings } = result;
  const errors = problems.map(({ place, reason }) => `Cannot import ${place}: ${reason}`);
  if (failed > problems.length) errors.push(`And ${failed - problems.length} more that cannot be imported`);
  return { value: result, view: () => advisoryImportLines(result, findings, view), errors };
}

export function advisoryListResult({ store, screen }: Context, filter: AdvisoryFilter): Result {
  const shown = { ...filter, limit: filter.limit ?? DEFAULT_LIMIT };
  const end = hasMoreAdvisories(store, filter) ? { truncated: true } : {};
  let count = 0;
  return {
    value: jsonList("advisories", listAdvisories(store, filter), end),
    view() {
      const rows = [...listAdvisories(store, shown)];
      count = rows.length;
      return advisoryTable(rows, screen);
    },
    hint() {
      if (count === shown.limit && hasMoreAdvisories(store, shown)) return MORE_ROWS;
      return count === 0 && "No advisories to show.";
    },
  };
}
