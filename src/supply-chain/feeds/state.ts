/** What a collector remembers between cycles. */

import { eq } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { sha256 } from "../../base/hash/mod.ts";
import type { FeedSource } from "./settings.ts";

const { feedStates } = tables;

export type FeedState = Omit<typeof feedStates.$inferSelect, "name" | "source">;

/** A source, or one part of it such as an ecosystem. */
export type Feed = FeedSource & { part?: string };

function stateKey({ name, part, url }: Feed): { name: string; source: string } {
  return { name: part ? `${name}:${part}` : name, source: sha256(url.href) };
}

export function readState(store: Store, feed: Feed): FeedState {
  const { name, source } = stateKey(feed);
  const row = store.db.select().from(feedStates).where(eq(feedStates.name, name)).get();
  return row?.source === source ? row : { etag: null, cursor: null, checkedAt: null, retryAt: null };
}

export function saveState(store: Store, feed: Feed, change: Partial<FeedState>): void {
  store.write(() => {
    const row = { ...readState(store, feed), ...change, ...stateKey(feed) };
    store.db.insert(feedStates).values(row).onConflictDoUpdate({ target: feedStates.name, set: row }).run();
  });
}

/**
 * The interval counts from the last success, so a failure is retried at once. A success in the future means that the
 * clock was set back.
 */
export function isDue(checkedAt: number | null, intervalMs: number): boolean {
  const age = Date.now() - (checkedAt ?? -Infinity);
  return age >= intervalMs || age < 0;
}
