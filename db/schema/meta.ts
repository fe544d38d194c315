import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Counters, checkpoints and other single values. */
export const meta = sqliteTable("meta", {
  key: text().primaryKey(),
  value: text().notNull(),
});
