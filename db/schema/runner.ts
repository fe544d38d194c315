import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { CYCLE_STATES } from "../../src/contracts/mod.ts";

/** Requests that the edge has not accepted yet, in sending order. */
export const outbox = sqliteTable("outbox", {
  id: integer().primaryKey({ autoIncrement: true }),
  kind: text({ enum: ["snapshot", "sync"] }).notNull(),
  /** The cycle that queued it. */
  sequence: integer().notNull(),
  key: text().notNull(),
  bytes: integer().notNull(),
  queuedAt: integer().notNull(),
  attempts: integer().notNull().default(0),
  /** The edge refused it permanently, so it is skipped. */
  setAside: integer({ mode: "boolean" }).notNull().default(false),
  /** Why the last attempt failed. */
  reason: text(),
  /** The exact text that is sent. It is the last column, so that the others can be read without it. */
  body: text().notNull(),
});

export const runnerCycles = sqliteTable("runner_cycles", {
  sequence: integer().primaryKey(),
  /** JSON. */
  cycle: text().notNull(),
});

/**
 * The commands that have run here. If one is handed out again, its result is reported again and it does not run twice.
 */
export const runnerCommands = sqliteTable(
  "runner_commands",
  {
    origin: text({ enum: ["local", "edge"] }).notNull(),
    id: text().notNull(),
    state: text({ enum: CYCLE_STATES }).notNull(),
    detail: text().notNull(),
    doneAt: integer().notNull(),
    /** Kept until the coordinator has received the result. */
    lease: text(),
  },
  (table) => [primaryKey({ columns: [table.origin, table.id] })],
);
