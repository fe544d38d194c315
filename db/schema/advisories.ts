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
    /** Tells a record that was edited without a new `modified` from one that is the same. */
    digest: text().notNull(),
    revision: integer().notNull(),
    /** JSON: what is only ever shown. Last, so that the other columns are read without it. */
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
    /** As in an ontology ID, but Go's in lower case. */
    name: text().notNull(),
    /** As in an ontology ID, where that differs from `name`. */
    spelled: text(),
    /** Moves with any change to the record's alias group, its KEV entry or its EPSS score. */
    revision: integer().notNull(),
    /** JSON. Null once the record has dropped the package: the row stays, so that matching hears of it. */
    affected: text(),
  },
  (table) => [
    primaryKey({ columns: [table.advisory, table.ecosystem, table.name] }),
    // It covers what matching reads, so that one package's records lie side by side.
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
