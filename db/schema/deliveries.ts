import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A collector or a webhook, and how far delivery to it has come. */
export const destinations = sqliteTable("destinations", {
  /** A hash, since the URL may be a secret. */
  id: text().primaryKey(),
  /** Every finding or alert up to this revision has been delivered or set aside. Null until the first one has. */
  checkpoint: integer(),
  deliveredAt: integer(),
  /** How many attempts in a row have failed. */
  failures: integer().notNull().default(0),
  problem: text(),
  retryAt: integer(),
});

/** The delivery state of each finding at each collector. */
export const deliveries = sqliteTable(
  "deliveries",
  {
    destination: text().notNull(),
    findingId: text().notNull(),
    /** A hash of the content that was last sent. Null when it must be sent again. */
    digest: text(),
    /** When any version of it was last accepted. */
    deliveredAt: integer(),
    /** Why the collector refused the last version, which is therefore set aside. */
    refusal: text(),
  },
  (table) => [primaryKey({ columns: [table.destination, table.findingId] })],
);
