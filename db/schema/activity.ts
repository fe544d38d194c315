import { blob, index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { events } from "./events.ts";

/**
 * The index of calls, which src/findings/activity/blocks/ derives from `events`. When an event changes or is removed, the
 * migration's triggers delete its block, and the later ones of its segment.
 */
export const activityBlocks = sqliteTable(
  "activity_blocks",
  {
    id: integer().primaryKey(),
    /** A run of 16,384 values of `seq`. Its last block is empty, and says how far it was read. */
    segment: integer().notNull(),
    /** It covers the events after the segment's block before it, up to this one. */
    lastSeq: integer().notNull(),
    /** How many of its calls count as tool calls. */
    calls: integer().notNull(),
    /** Null if it is empty. */
    firstTime: integer(),
    lastTime: integer(),
  },
  (table) => [index("activity_blocks_by_segment").on(table.segment)],
);

/** The typed arrays of a block. */
export const activityColumns = sqliteTable(
  "activity_columns",
  {
    blockId: integer()
      .notNull()
      .references(() => activityBlocks.id, { onDelete: "cascade" }),
    name: text().notNull(),
    data: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.blockId, table.name] })],
);

/** The call that a decision of the guard was about, once it has been found. */
export const guardedCalls = sqliteTable("guarded_calls", {
  decisionSeq: integer()
    .primaryKey()
    .references(() => events.seq, { onDelete: "cascade" }),
  callSeq: integer().notNull(),
});
