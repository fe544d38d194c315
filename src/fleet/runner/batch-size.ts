/** How many records the edge manages in one sync. The size is learnt from failures, and stored. */
import { readMeta, type Store, writeMeta } from "../../../db/mod.ts";
import { ProblemError } from "../../base/mod.ts";
import { ForeignResponseError, RetryLaterError } from "../../client/mod.ts";
import { ONTOLOGY_LIMITS, type SyncBody } from "../../contracts/mod.ts";
import { isTimeout } from "./edge-connection.ts";

const MAX_RECORDS = Object.values<number>(ONTOLOGY_LIMITS.batch).reduce((sum, limit) => sum + limit);
/** The size doubles after this many batches of the full size have been accepted. */
const SUCCESSES_TO_GROW = 10;
/** The edge's reasons for `unavailable` that a smaller batch does not help with. */
const NOT_ABOUT_SIZE = /daily quota|is full|lacks a migration|removed or emptied/;

interface BatchSize {
  records: number;
  successes: number;
}

export function readBatchSize(store: Store): BatchSize {
  const stored = readMeta(store, "edge_batch_size");
  return stored ? JSON.parse(stored) : { records: MAX_RECORDS, successes: 0 };
}

/** Records that the edge accepted `count` records, which had been cut to `limit`. Call it inside `store.write`. */
export function recordAcceptedBatch(store: Store, { count, limit }: { count: number; limit: number }): void {
  const { records, successes } = readBatchSize(store);
  if (count < limit) return;
  let size = { records: limit, successes: limit < records ? 1 : successes + 1 };
  if (size.successes >= SUCCESSES_TO_GROW) size = { records: Math.min(limit * 2, MAX_RECORDS), successes: 0 };
  writeMeta(store, "edge_batch_size", JSON.stringify(size));
}

/**
 * Whether a smaller batch might not have failed in this way. Cloudflare answers with a 5xx page of its own when a
 * worker runs out of CPU or memory, and D1's limits reach us as the edge's 500 or 503. The daily request limit is a 429.
 */
export function mayBeTooLarge(error: unknown): boolean {
  if (error instanceof ForeignResponseError) return error.status === 413 || error.status >= 500;
  if (error instanceof RetryLaterError && error.seconds > 1) return false;
  if (!(error instanceof ProblemError)) return isTimeout(error);
  if (error.code === "unavailable") return !NOT_ABOUT_SIZE.test(error.message);
  return error.code === "internal_error" || error.code === "payload_too_large";
}

/** Cuts a body after `limit` records, in the order of its lists. `count` is the number of records in `first`. */
export function splitBody(body: SyncBody, limit: number): { first: SyncBody; count: number; rest?: SyncBody } {
  const [first, rest] = [{ ...body }, { ...body }];
  let [count, total] = [0, 0];
  for (const [name, records] of Object.entries<unknown>(body)) {
    if (!Array.isArray(records)) continue;
    const taken = Math.min(records.length, limit - count);
    Reflect.set(first, name, records.slice(0, taken));
    Reflect.set(rest, name, records.slice(taken));
    count += taken;
    total += records.length;
  }
  return { first, count, ...(total > count && { rest }) };
}
