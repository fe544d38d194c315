import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A collector or a webhook, and how far delivery to it has come. */
export const destinations = sqliteTable("destinations", {
  /** A hash, since the URL may be a secret. */
  id: text().primaryKey(),
  /** Every finding or alert up to this revision is settled. Null until the first is. */
  checkpoint: integer(),
  deliveredAt: integer(),
  /** In a row. */
  failures: integer().notNull().default(0),
  problem: text(),
  retryAt: integer(),
});

/** What became of each finding at a collector. */
export const deliveries = sqliteTable(
  "deliveries",
  {
    destination: text().notNull(),
    findingId: text().notNull(),
    /** Of the content that was last offered. Null when it is to be offered again. */
    digest: text(),
    /** When any version of it was last accepted. */
    deliveredAt: integer(),
    /** Why the last offer is set aside. */
    refusal: text(),
  },
  (table) => [primaryKey({ columns: [table.destination, table.findingId] })],
);
