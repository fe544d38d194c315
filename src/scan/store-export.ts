import { acquireLock, readNumber, type Store } from "../../db/mod.ts";
import type { Skip } from "../contracts/mod.ts";
import type { OtlpRequest } from "../runtimes/mod.ts";
import { BatchWriter } from "./batch-writer.ts";
import { cleanSkip } from "./clean.ts";
import type { ScanContext } from "./context.ts";
import { unknownCallSkips } from "./coverage.ts";
import { resetForNewAnalyser } from "./ingest.ts";
import { listSourceLocations, saveLocation } from "./source-locations.ts";

export interface StoreExportOptions {
  /** Who sent it, as it is shown among the sources. */
  place: string;
  bytes: number;
  /** In epoch milliseconds. What is stored by then stays, and the sender's next attempt adds the rest. */
  deadline: number;
}

export interface StoredExport {
  /** False if the deadline came first. */
  isComplete: boolean;
  newEvents: number;
  /** New calls that ran, and were exported without their arguments. */
  withheldCalls: number;
  /** How many records were not understood, and the first of them. */
  rejected: number;
  firstSkip: Skip | undefined;
}

/** Analyses an OTLP request and commits its events to the disk. The rules see them at the next evaluation. */
export async function storeExport(
  store: Store,
  request: OtlpRequest,
  options: StoreExportOptions,
): Promise<StoredExport> {
  const { place, bytes, deadline } = options;
  const result: StoredExport = { isComplete: false, newEvents: 0, withheldCalls: 0, rejected: 0, firstSkip: undefined };
  const timeout = AbortSignal.timeout(Math.max(deadline - Date.now(), 0));
  using lock = await acquireLock(store, "scan", () => {}, timeout).catch((error) => {
    if (error !== timeout.reason) throw error;
    return undefined;
  });
  if (!lock) return result;
  // Unlike a transcript, a request that was acknowledged cannot be read again after a power cut.
  store.sqlite.run("PRAGMA synchronous = FULL");
  // The scan that evaluates these events counts them as its own.
  const scan: ScanContext = { run: readNumber(store, "run") + 1, since: 0, observer: {} };
  resetForNewAnalyser(store, scan);
  const writer = new BatchWriter(store, scan);
  const runtimes = { ...listSourceLocations(store).find((known) => known.place === place)?.runtimes };
  let isLate = false;
  for (const batch of request((name) => writer.cursor(name))) {
    writer.add(batch);
    for (const { session } of batch.events) runtimes[session.runtime] = 1;
    result.rejected += batch.skipped.length;
    const skip = batch.skipped.find(({ unknown }) => !unknown);
    result.firstSkip ??= skip && cleanSkip(skip);
    isLate = Date.now() > deadline;
    if (isLate) break;
  }
  writer.commit();
  result.firstSkip ??= unknownCallSkips(writer.coverage)[0];
  const problem = result.firstSkip;
  const newEvents = writer.added.events;
  if (!isLate && (problem || Object.keys(runtimes).length > 0)) {
    store.write(() =>
      saveLocation(store, place, { runtimes, bytes, readable: true, advanced: newEvents > 0, problem }),
    );
  }
  return { ...result, isComplete: !isLate, newEvents, withheldCalls: writer.withheldCalls };
}
