import type { ImportCounts, ImportResult } from "../advisories/mod.ts";

export interface FeedOptions {
  /** Awaited between the steps of long work. */
  pause?(): Promise<void>;
}

/** What one refresh of a feed did. */
export interface FeedProgress {
  counts: Record<"added" | "updated" | "waiting", number>;
  problems: { reason: string; message: string }[];
}

export function newProgress(): FeedProgress {
  return { counts: { added: 0, updated: 0, waiting: 0 }, problems: [] };
}

/**
 * Adds an import's counts and problems to the progress. Returns whether the import held any entry of the feed's kind.
 */
export function addImport(progress: FeedProgress, imported: ImportResult, counts: ImportCounts): boolean {
  progress.counts.added += counts.added;
  progress.counts.updated += counts.updated;
  for (const { place, reason } of imported.problems)
    progress.problems.push({ reason: "broken_reply", message: `Cannot read ${place}: ${reason}` });
  return counts.added + counts.updated + counts.unchanged + counts.older > 0;
}
