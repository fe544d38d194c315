import { notLike } from "drizzle-orm";
import { readNumber, type Store, tables, writeMeta } from "../../db/mod.ts";
import { messageOf, SecopsError } from "../base/mod.ts";
import type { Skip } from "../contracts/mod.ts";
import { ANALYSER_VERSION } from "../detection/analyser/mod.ts";
import { type Batch, type Discovery, SNAPSHOT_CURSOR_PREFIX, type Source } from "../runtimes/mod.ts";
import { BatchWriter, describeWithheldCalls, type NewEvents } from "./batch-writer.ts";
import { cleanLocator, cleanSkip } from "./clean.ts";
import type { ScanContext } from "./context.ts";
import { type Coverage, resetCoverage, unknownCallSkips } from "./coverage.ts";
import { releaseDeferredEvents } from "./deferred-events.ts";
import { ReadingPlan } from "./families/reading-plan.ts";
import { rewindEvaluation } from "./run-rules.ts";
import { SourceLocationTally } from "./source-locations.ts";

const MAX_SKIPS_LISTED = 1000;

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

/** Reads what is new in each source into the store. A source that fails does not stop the others. */
export async function ingest(store: Store, discovery: Discovery, scan: ScanContext): Promise<IngestResult> {
  const { sources, startedAt } = discovery;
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
  const totalBytes = sources.reduce((sum, source) => sum + source.bytes, 0) || 1;
  let doneBytes = 0;

  function skip(skips: Skip[]): void {
    result.skippedTotal += skips.length;
    result.skipped.push(...skips.slice(0, MAX_SKIPS_LISTED - result.skipped.length).map(cleanSkip));
  }

  function problems(): number {
    return result.skippedTotal + result.errors.length;
  }

  const locations = new SourceLocationTally(discovery.looked);
  for (const problem of [...discovery.errors, ...discovery.skipped]) locations.addProblem(problem);
  skip(discovery.skipped);
  result.errors = discovery.errors.map(cleanSkip);
  const plan = new ReadingPlan({ cursors: (name) => writer.cursor(name), startedAt, observer: scan.observer });
  await plan.prepare(store, sources);
  for (const source of sources) {
    if (plan.hasNothingNew(source)) {
      doneBytes += source.bytes;
      result.readable++;
      locations.add(source, { readable: true, advanced: false, problem: undefined });
      continue;
    }
    const before = { events: writer.added.events, problems: problems(), errors: result.errors.length };
    let bytes = 0;
    let advanced = false;
    let firstSkip: Skip | undefined;
    for await (const batch of readBatches(source, plan, result.errors)) {
      writer.add(batch);
      // Records of unknown types are reported by type, at the end.
      skip(batch.skipped.filter(({ unknown }) => !unknown));
      firstSkip ??= batch.skipped.find(({ unknown }) => unknown?.holdsCall !== false);
      advanced ||= batch.cursors.size + batch.events.length + batch.replayed.length > 0;
      bytes = Math.min(bytes + batch.bytes, source.bytes);
      scan.observer.progress?.("ingest", (doneBytes + bytes) / totalBytes);
      await scan.observer.pause?.();
    }
    const readable = advanced || problems() === before.problems;
    if (readable) result.readable++;
    locations.add(source, { readable, advanced, problem: result.errors[before.errors] ?? firstSkip });
    if (advanced)
      scan.observer.detail?.(`Read ${cleanLocator(source.path)}: ${writer.added.events - before.events} new events`);
    doneBytes += source.bytes;
    scan.observer.progress?.("ingest", doneBytes / totalBytes);
  }
  writer.commit();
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

/**
 * Yields a source's batches, and then a skip if reading fails. A failure to store a batch is not caught here, and ends
 * the scan.
 */
async function* readBatches(source: Source, plan: ReadingPlan, errors: Skip[]): AsyncGenerator<Batch> {
  try {
    yield* plan.read(source);
  } catch (error) {
    const skip = { locator: source.path, reason: messageOf(error) };
    if (error instanceof SecopsError) errors.push(cleanSkip(skip));
    else yield { events: [], replayed: [], skipped: [skip], cursors: new Map(), bytes: 0 };
  }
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
