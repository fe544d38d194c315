import type { Batch } from "../../source.ts";

export const BATCH_ITEMS = 2000;
export const BATCH_BYTES = 4 * 2 ** 20;

export function emptyBatch(): Batch {
  return { events: [], replayed: [], skipped: [], cursors: new Map(), bytes: 0 };
}

/** Whether a batch that was made from this many bytes of records should be handed over. */
export function isFull(batch: Batch, bytesRead: number): boolean {
  return bytesRead >= BATCH_BYTES || batch.events.length + batch.replayed.length + batch.skipped.length >= BATCH_ITEMS;
}

/** A batch that only says why something was not read. With no cursor, the next run tries again. */
export function failedBatch(locator: string, reason: string): Batch {
  return { ...emptyBatch(), skipped: [{ locator, reason }] };
}
