import { and, eq, gte, inArray, sql } from "drizzle-orm";
import { incrementCounter, type Store, tables } from "../../db/mod.ts";
import type { NewEvents } from "./batch-writer.ts";
import type { ScanContext } from "./context.ts";

const { events, sessions, threads } = tables;

const PAGE = 5000;

/**
 * Counts as new the events that an earlier scan deferred because of `--since`, if this scan's `--since` includes them.
 */
export function releaseDeferredEvents(store: Store, scan: ScanContext): NewEvents {
  const { db } = store;
  const released = { events: 0, toolCalls: 0 };
  const page = db
    .select({ seq: events.seq })
    .from(events)
    .where(and(sql`held = 1`, gte(events.time, scan.since)))
    .limit(PAGE);
  while (page.get()) {
    store.write(() => {
      const rows = db
        .update(events)
        .set({ held: false })
        .where(inArray(events.seq, page))
        .returning({ threadId: events.threadId, counted: events.counted })
        .all();
      released.events += rows.length;
      released.toolCalls += rows.filter((row) => row.counted).length;
      for (const threadId of new Set(rows.map((row) => row.threadId))) {
        const owner = db.select({ id: threads.sessionId }).from(threads).where(eq(threads.id, threadId));
        db.update(sessions)
          .set({ lastRun: scan.run, revision: incrementCounter(store, "revision") })
          .where(inArray(sessions.id, owner))
          .run();
      }
    });
  }
  return released;
}
