import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A lockfile, a bill of materials, or a runtime's skills and plugins. */
export const manifests = sqliteTable(
  "manifests",
  {
    id: integer().primaryKey(),
    /** Its ID in the ontology, and its repository's. */
    entity: text().notNull().unique(),
    repository: text(),
    /** The machine or service that it is installed on. */
    asset: text(),
    path: text().notNull(),
    format: text().notNull(),
    firstSeen: integer().notNull(),
    lastSeen: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [index("manifests_by_revision").on(table.revision)],
);

/** One package in one manifest. `ecosystem`, `name` and `version` are spelled as in the ontology's IDs. */
export const dependencies = sqliteTable(
  "dependencies",
  {
    manifestId: integer()
      .notNull()
      .references(() => manifests.id),
    ecosystem: text().notNull(),
    name: text().notNull(),
    /** Empty when the manifest pins none. */
    version: text().notNull(),
    validFrom: integer().notNull(),
    /** When it was found to be gone. */
    validTo: integer(),
    revision: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.manifestId, table.ecosystem, table.name, table.version] }),
    index("dependencies_by_package").on(table.ecosystem, table.name),
    index("dependencies_by_revision").on(table.revision),
  ],
);
