/** Passes each source's batches to the writer, and records how its reading went. */
import { existsSync, realpathSync } from "node:fs";
import { explainStoreError, readNumber, type Store } from "../../db/mod.ts";
import { messageOf, SecopsError } from "../base/mod.ts";
import type { Skip } from "../contracts/mod.ts";
import { type Batch, type Discovery, SKIP_REASONS, type Source } from "../runtimes/mod.ts";
import type { BatchWriter } from "./batch-writer.ts";
import { cleanLocator, cleanSkip } from "./clean.ts";
import type { ScanContext } from "./context.ts";
import { ReadingPlan } from "./families/reading-plan.ts";
import { KillRecord } from "./kill-record.ts";
import type { SourceLocationTally } from "./source-locations.ts";
import { type Reading, type TurnOptions, takeTurns } from "./take-turns.ts";

interface ReadOptions {
  scan: ScanContext;
  writer: BatchWriter;
  turns: Partial<TurnOptions>;
  /** These three are told what happened. */
  result: { readable: number; errors: Skip[] };
  locations: SourceLocationTally;
  skip(skips: Skip[]): void;
}

export async function readAllSources(store: Store, discovery: Discovery, options: ReadOptions): Promise<void> {
  const { scan, writer, turns, result, locations, skip } = options;
  const { sources, startedAt } = discovery;
  const totalBytes = sources.reduce((sum, source) => sum + source.bytes, 0) || 1;
  let doneBytes = 0;
  using kills = new KillRecord(store);
  await using _reading = scan.observer.whileReading?.(() => kills.clearNote());
  /** The source that is being read, and the number of commits when it began. */
  let current = { path: "", commits: 0 };

  function note({ path }: Source, stage: "peek" | "read"): void {
    if (path !== current.path) current = { path, commits: writer.commits };
    kills.note(path, writer.commits > current.commits ? "more" : stage);
  }

  function isSetAside(source: Source): boolean {
    const reason = kills.explainSetAside(source.path);
    if (reason === undefined || isAskedForAlone(source, discovery)) return false;
    const problem = { locator: source.path, reason };
    skip([problem]);
    locations.add(source, { readable: false, advanced: false, problem });
    return true;
  }

  function addBatch(batch: Batch): void {
    try {
      writer.add(batch);
    } catch (error) {
      // Unless the store is at fault, something in the source is, and would stop the next scan at the same place.
      if (!(explainStoreError(error, store.path) instanceof SecopsError)) kills.keepNote();
      throw error;
    }
    if (writer.commits > current.commits) kills.note(current.path, "more");
  }

  async function* read(source: Source): Reading {
    const errors: Skip[] = [];
    let [bytes, events, hasSkips, advanced] = [0, 0, false, false];
    let firstSkip: Skip | undefined;
    let isWaiting = false;
    try {
      note(source, "read");
      for await (const batch of readBatches(source, plan, errors)) {
        const before = writer.added.events;
        addBatch(batch);
        events += writer.added.events - before;
        // Records of unknown types are reported by type, at the end.
        const skips = batch.skipped.filter(({ unknown }) => !unknown);
        skip(skips);
        hasSkips ||= skips.length > 0;
        firstSkip ??= batch.skipped.find(({ unknown }) => unknown?.holdsCall !== false);
        advanced ||= batch.cursors.size + batch.events.length + batch.replayed.length > 0;
        const more = Math.min(batch.bytes, source.bytes - bytes);
        bytes += more;
        advanceProgress(more);
        await scan.observer.pause?.();
        const { path } = current;
        isWaiting = true;
        yield;
        isWaiting = false;
        if (current.path !== path) note(source, "read");
      }
      kills.forget(source.path);
    } finally {
      if (isWaiting) skip([{ locator: source.path, reason: SKIP_REASONS.deferred }]);
      result.errors.push(...errors);
      const readable = advanced || (!hasSkips && errors.length === 0);
      if (readable) result.readable++;
      locations.add(source, { readable, advanced, problem: errors[0] ?? firstSkip });
      if (advanced) scan.observer.detail?.(`Read ${cleanLocator(source.path)}: ${events} new events`);
    }
    advanceProgress(source.bytes - bytes);
  }

  function advanceProgress(bytes: number): void {
    doneBytes += bytes;
    scan.observer.progress?.("ingest", doneBytes / totalBytes);
  }

  function hasNews(source: Source): boolean {
    if (!plan.hasNothingNew(source)) return true;
    doneBytes += source.bytes;
    result.readable++;
    locations.add(source, { readable: true, advanced: false, problem: undefined });
    kills.forget(source.path);
    return false;
  }

  async function checkpoint(): Promise<void> {
    kills.clearNote();
    writer.commit();
    current = { path: "", commits: 0 };
    if (readNumber(store, "event_seq") > readNumber(store, "evaluated_seq")) await turns.checkpoint?.();
  }

  const plan = new ReadingPlan({
    cursors: (name) => writer.cursor(name),
    startedAt,
    observer: scan.observer,
    onOpen: note,
  });
  const wanted = sources.filter((source) => !isSetAside(source));
  await plan.prepare(
    store,
    wanted.filter(({ path }) => !kills.find(path)?.inPeek),
  );
  const changed = wanted.filter(hasNews);
  // A family is read side by side, so all of it waits with a suspect.
  const suspects = new Set(
    changed.flatMap((source) => (kills.find(source.path) ? [source, ...plan.listRelatives(source)] : [])),
  );
  const readings = (isSuspect: boolean) =>
    changed
      .values()
      .filter((source) => suspects.has(source) === isSuspect)
      .map(read);
  await takeTurns({ ordinary: readings(false), suspects: readings(true) }, { ...turns, checkpoint });
  kills.clearNote();
  writer.commit();
}

function isAskedForAlone({ path }: Source, { looked: [place, ...others] }: Discovery): boolean {
  return place !== undefined && others.length === 0 && existsSync(place) && realpathSync(place) === path;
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
