import { MIB } from "../../../base/mod.ts";
import type { Batch } from "../../source.ts";

export const BATCH_ITEMS = 2000;
export const BATCH_BYTES = 4 * MIB;

export function emptyBatch(): Batch {
  return { events: [], replayed: [], skipped: [], cursors: new Map(), bytes: 0 };
}

/** Whether a batch is large enough to be yielded, given how many bytes of records went into it. */
export function isFull(batch: Batch, bytesRead: number, maxBytes = BATCH_BYTES): boolean {
  return bytesRead >= maxBytes || batch.events.length + batch.replayed.length + batch.skipped.length >= BATCH_ITEMS;
}

/** A batch that only says why something was not read. It has no cursor, so the next run tries again. */
export function failedBatch(locator: string, reason: string): Batch {
  return { ...emptyBatch(), skipped: [{ locator, reason }] };
}
