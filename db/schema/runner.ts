import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { CYCLE_STATES } from "../../src/contracts/mod.ts";

/** Requests that the edge has not accepted yet, in the order in which they go. */
export const outbox = sqliteTable("outbox", {
  id: integer().primaryKey({ autoIncrement: true }),
  kind: text({ enum: ["snapshot", "sync"] }).notNull(),
  /** The cycle that queued it. */
  sequence: integer().notNull(),
  key: text().notNull(),
  bytes: integer().notNull(),
  queuedAt: integer().notNull(),
  attempts: integer().notNull().default(0),
  /** Refused for good, so it is passed over. */
  setAside: integer({ mode: "boolean" }).notNull().default(false),
  /** Why the last attempt failed. */
  reason: text(),
  /** The very text that is sent. Last, so that the other columns are read without it. */
  body: text().notNull(),
});

export const runnerCycles = sqliteTable("runner_cycles", {
  sequence: integer().primaryKey(),
  /** JSON. */
  cycle: text().notNull(),
});

/** The commands that took effect here, so that one which is handed out again is only answered again. */
export const runnerCommands = sqliteTable(
  "runner_commands",
  {
    origin: text({ enum: ["local", "edge"] }).notNull(),
    id: text().notNull(),
    state: text({ enum: CYCLE_STATES }).notNull(),
    detail: text().notNull(),
    doneAt: integer().notNull(),
    /** Held until the coordinator has heard the result. */
    lease: text(),
  },
  (table) => [primaryKey({ columns: [table.origin, table.id] })],
);
