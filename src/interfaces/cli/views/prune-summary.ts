import type { PruneResult } from "../../../app/retention/mod.ts";
import { counted } from "../../../base/mod.ts";
import { pad } from "../terminal/mod.ts";

export function pruneLines({ dry_run, terms, counted_days, removed, reusable_bytes }: PruneResult): string[] {
  const counts = Object.entries(removed).filter(([, count]) => count > 0);
  const periods = Object.entries(terms).map(
    ([kind, days]) => `${kind} ${days === null ? "forever" : counted(days, "day")}`,
  );
  const heading = dry_run ? "Would remove:" : "Removed:";
  return [
    counts.length > 0 ? heading : "Nothing to remove: no record that can be pruned is older than its retention period.",
    ...counts.map(([kind, count]) => `  ${pad(kind.replace("_", " "), 18)}${count}`),
    `Retention periods: ${periods.join(", ")}.`,
    `A record's age counts from when it was stored. Ages in this store have been tracked for ${counted(counted_days, "day")}.`,
    ...(reusable_bytes > 0
      ? [`New records will reuse ${counted(reusable_bytes, "byte")} of free space in the store.`]
      : []),
  ];
}
