import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Asset } from "../../src/contracts/mod.ts";

/** A machine or a service. This machine has a row once something is recorded on it, or set for it. */
export const assets = sqliteTable(
  "assets",
  {
    id: integer().primaryKey(),
    entity: text().notNull().unique(),
    /** Null for this machine, which is shown under its host name. */
    name: text(),
    owner: text(),
    team: text(),
    criticality: text().$type<Asset["criticality"]>(),
    exposure: text().$type<Asset["exposure"]>(),
    /** The IDs of the owners and teams that it no longer has. */
    formerOwners: text({ mode: "json" }).$type<string[]>().notNull(),
    firstSeen: integer().notNull(),
    lastSeen: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [index("assets_by_revision").on(table.revision)],
);

/** A project. It is projected with its manifests. */
export const repositories = sqliteTable("repositories", {
  id: integer().primaryKey(),
  entity: text().notNull().unique(),
  /** Its remote as `host/path`, or else its folder. */
  name: text().notNull(),
});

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
    /** Its path within the repository. */
    file: text().notNull().default(""),
    format: text().notNull(),
    firstSeen: integer().notNull(),
    /** Renewed once a day, so that a rerun projects nothing. `checkedAt` is exact. */
    lastSeen: integer().notNull(),
    checkedAt: integer().notNull().default(0),
    /** When it was found to be gone. Its dependencies are closed with it. */
    validTo: integer(),
    revision: integer().notNull(),
  },
  (table) => [
    index("manifests_by_revision").on(table.revision),
    index("manifests_by_place").on(table.asset, table.repository, table.file),
  ],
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
    /** Null where the format does not say. */
    dev: integer({ mode: "boolean" }),
    direct: integer({ mode: "boolean" }),
    validFrom: integer().notNull(),
    lastSeen: integer().notNull().default(0),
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

/** What a CI job made of one repository, and where that went. */
export const builds = sqliteTable(
  "builds",
  {
    id: integer().primaryKey(),
    /** As the job gave it. */
    name: text().notNull(),
    /** The artifact's hash, in lower-case hex. */
    artifact: text().notNull(),
    repository: text().notNull(),
    asset: text().notNull(),
    /** If not, `asset` is only the machine that built it. */
    deployed: integer({ mode: "boolean" }).notNull(),
    /** The IDs of the manifests that it was built from. */
    manifests: text({ mode: "json" }).$type<string[]>().notNull(),
    validFrom: integer().notNull(),
    lastSeen: integer().notNull(),
    /** When another build took its place. */
    validTo: integer(),
    revision: integer().notNull(),
  },
  (table) => [
    index("builds_by_revision").on(table.revision),
    index("builds_by_place").on(table.asset, table.repository),
  ],
);
