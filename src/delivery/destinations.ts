/** Each destination's checkpoint, its last failure, and when it may be tried again. */

import { eq } from "drizzle-orm";
import { readMeta, type Store, tables } from "../../db/mod.ts";
import { sha256Json } from "../base/hash/mod.ts";
import { backoffMs } from "../base/http/mod.ts";

const { destinations } = tables;

type Progress = Omit<typeof destinations.$inferSelect, "id">;

const NO_PROGRESS: Progress = { checkpoint: null, deliveredAt: null, failures: 0, problem: null, retryAt: null };

/** Salted with the store's asset key, so that a precomputed table of hashes cannot reveal a secret URL. */
export function destinationId(store: Store, parts: string[]): string {
  return sha256Json([readMeta(store, "asset_key"), ...parts], 32);
}

export function readProgress(store: Store, id: string): Progress {
  return store.db.select().from(destinations).where(eq(destinations.id, id)).get() ?? NO_PROGRESS;
}

/** Call it inside a transaction. */
export function saveProgress(store: Store, id: string, set: Partial<Progress>): void {
  store.db
    .insert(destinations)
    .values({ ...set, id })
    .onConflictDoUpdate({ target: destinations.id, set })
    .run();
}

export function saveFailure(
  store: Store,
  id: string,
  { reason, retryAfterMs }: { reason: string; retryAfterMs: number },
): void {
  const failures = readProgress(store, id).failures + 1;
  const retryAt = Date.now() + backoffMs(failures, retryAfterMs);
  store.write(() => saveProgress(store, id, { failures, problem: reason, retryAt }));
}
