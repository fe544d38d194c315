import { index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { SEVERITIES } from "../../src/base/mod.ts";

/** One OSV record, in its newest revision. */
export const advisories = sqliteTable(
  "advisories",
  {
    /** The ID in upper case, by which the other tables name it. */
    key: text().primaryKey(),
    /** As its database spells it. */
    id: text().notNull(),
    modified: integer().notNull(),
    published: integer(),
    withdrawn: integer(),
    severity: text({ enum: SEVERITIES }),
    cvss: real(),
    malicious: integer({ mode: "boolean" }).notNull(),
    summary: text(),
    /** A hash of the record, which detects an edit that did not change `modified`. */
    digest: text().notNull(),
    revision: integer().notNull(),
    /** JSON of the fields that are only displayed. It is the last column, so that the others can be read without it. */
    body: text().notNull(),
  },
  (table) => [index("advisories_by_modified").on(table.modified)],
);

/** What a record says of one package. */
export const advisoryPackages = sqliteTable(
  "advisory_packages",
  {
    advisory: text().notNull(),
    ecosystem: text().notNull(),
    /** As in an ontology ID, but normalised further for Go, Cargo and GitHub Actions. */
    name: text().notNull(),
    /** As in an ontology ID, where that differs from `name`. */
    spelled: text(),
    /** Increases with any change to the record's alias group, its KEV entry or its EPSS score. */
    revision: integer().notNull(),
    /** JSON. Null once the record no longer lists the package: the row stays, so that matching sees the change. */
    affected: text(),
  },
  (table) => [
    primaryKey({ columns: [table.advisory, table.ecosystem, table.name] }),
    // A covering index for matching, in which one package's records are adjacent.
    index("advisory_packages_by_name").on(table.name, table.ecosystem, table.advisory, table.revision, table.affected),
    index("advisory_packages_by_revision").on(table.revision),
  ],
);

/** Both in upper case. An alias need not have a record. */
export const advisoryAliases = sqliteTable(
  "advisory_aliases",
  { advisory: text().notNull(), alias: text().notNull() },
  (table) => [
    primaryKey({ columns: [table.advisory, table.alias] }),
    index("advisory_aliases_by_alias").on(table.alias),
  ],
);

/** CISA's catalogue of known exploited vulnerabilities. */
export const kevEntries = sqliteTable("kev_entries", {
  cve: text().primaryKey(),
  name: text(),
  added: integer(),
  due: integer(),
  ransomware: integer({ mode: "boolean" }).notNull(),
  /** When the catalogue that it came from was released. */
  released: integer(),
});

export const epssScores = sqliteTable("epss_scores", {
  cve: text().primaryKey(),
  score: real().notNull(),
  percentile: real(),
  scored: integer(),
});
