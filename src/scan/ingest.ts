import { notLike } from "drizzle-orm";
import { readNumber, type Store, tables, writeMeta } from "../../db/mod.ts";
import type { Skip } from "../contracts/mod.ts";
import { ANALYSER_VERSION } from "../detection/analyser/mod.ts";
import { type Discovery, SNAPSHOT_CURSOR_PREFIX, type Source } from "../runtimes/mod.ts";
import { BatchWriter, describeWithheldCalls, type NewEvents } from "./batch-writer.ts";
import { cleanLocator, cleanSkip } from "./clean.ts";
import type { ScanContext } from "./context.ts";
import { type Coverage, resetCoverage, unknownCallSkips } from "./coverage.ts";
import { releaseDeferredEvents } from "./deferred-events.ts";
import { readAllSources } from "./read-sources.ts";
import { rewindEvaluation } from "./run-rules.ts";
import { SourceLocationTally } from "./source-locations.ts";
import type { TurnOptions } from "./take-turns.ts";

export const MAX_SKIPS_LISTED = 1000;

export interface IngestResult extends NewEvents {
  /** How many sources could be read, changed or not. */
  readable: number;
  /** The first 1,000 of `skippedTotal`. */
  skipped: Skip[];
  skippedTotal: number;
  /** Records that earlier scans skipped, and that are not read again. */
  skippedEarlier: number;
  /** Failures that mean the scan cannot be taken as an all-clear. */
  errors: Skip[];
  coverage: Coverage;
}

/** Reads what is new in each source into the store. A source that fails, is slow or kills the scan does not stop the others. */
export async function ingest(
  store: Store,
  discovery: Discovery,
  scan: ScanContext,
  turns: Partial<TurnOptions> = {},
): Promise<IngestResult> {
  const { sources } = discovery;
  using _sources = { [Symbol.dispose]: () => closeSources(sources) };
  resetForNewAnalyser(store, scan);
  const skippedEarlier = readNumber(store, "unread_records");
  const writer = new BatchWriter(store, scan);
  const result: IngestResult = {
    ...releaseDeferredEvents(store, scan),
    readable: 0,
    skipped: [],
    skippedTotal: 0,
    skippedEarlier,
    errors: [],
    coverage: writer.coverage,
  };

  function skip(skips: Skip[]): void {
    result.skippedTotal += skips.length;
    result.skipped.push(...skips.slice(0, MAX_SKIPS_LISTED - result.skipped.length).map(cleanSkip));
  }

  const locations = new SourceLocationTally(discovery.looked);
  for (const problem of [...discovery.errors, ...discovery.skipped]) locations.addProblem(problem);
  skip(discovery.skipped);
  result.errors = discovery.errors.map(cleanSkip);
  await readAllSources(store, discovery, { scan, writer, turns, result, locations, skip });
  skip(unknownCallSkips(writer.coverage));
  if (writer.withheldCalls > 0) scan.observer.warn?.(describeWithheldCalls(writer.withheldCalls));
  locations.save(store);
  result.events += writer.added.events;
  result.toolCalls += writer.added.toolCalls;
  // One unreadable file among many is only a skip. If no source was readable, nothing was checked, which is an error.
  if (result.readable === 0 && result.errors.length === 0) result.errors = [...result.skipped];
  const unread = readNumber(store, "unread_records");
  if (unread > 0 && result.errors.length === 0 && !store.db.select().from(tables.sessions).limit(1).get()) {
    const locator = result.skipped[0]?.locator ?? cleanLocator(sources[0]?.path ?? "");
    result.errors = [
      { locator, reason: `no session could be read (records skipped: ${unread}), so nothing was checked` },
    ];
  }
  return result;
}

function closeSources(sources: Source[]): void {
  for (const source of sources) source.close?.();
}

/** A newer analyser finds more in the same transcripts, so each is read again from its start. */
export function resetForNewAnalyser(store: Store, scan: ScanContext): void {
  const stored = readNumber(store, "analyser_version");
  if (stored >= ANALYSER_VERSION) return;
  if (stored > 0) scan.observer.notice?.("The analyser is newer than the store, so the transcripts are read again");
  store.write(() => {
    store.db
      .delete(tables.cursors)
      .where(notLike(tables.cursors.value, `${SNAPSHOT_CURSOR_PREFIX}%`))
      .run();
    store.db.delete(tables.analyserMemories).run();
    resetCoverage(store);
    rewindEvaluation(store);
    writeMeta(store, "analyser_version", ANALYSER_VERSION);
  });
}
