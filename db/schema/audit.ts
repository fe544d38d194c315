import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const auditEntries = sqliteTable(
  "audit_entries",
  {
    seq: integer().primaryKey(),
    time: integer().notNull(),
    actor: text().notNull(),
    action: text().notNull(),
    subject: text().notNull(),
    /** JSON, kept as the exact text that was hashed. */
    detail: text().notNull(),
    /** Covers this entry and the hash of the one before. */
    hash: text().notNull(),
  },
  (table) => [index("audit_entries_by_subject").on(table.subject)],
);
