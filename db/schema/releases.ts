import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Severity } from "../../src/base/mod.ts";
import type { Artifact, CandidateReason, CandidateState, Registry } from "../../src/contracts/mod.ts";

/** A collector's progress through one source. */
export const feedStates = sqliteTable("feed_states", {
  name: text().primaryKey(),
  /** A hash of the URL, which may contain a password. If the URL changes, the other columns are ignored. */
  source: text().notNull(),
  etag: text(),
  cursor: text(),
  /** When it was last up to date. */
  checkedAt: integer(),
  /** The server asked not to be called before this. */
  retryAt: integer(),
});

/** A package that is on the watchlist, or that a registry has been asked about. */
export const watchedPackages = sqliteTable(
  "watched_packages",
  {
    ecosystem: text().$type<Registry>().notNull(),
    name: text().notNull(),
    watchlist: integer({ mode: "boolean" }).notNull().default(false),
    etag: text(),
    /** Releases before this time are not treated as new. Set on the first check. */
    horizon: integer(),
    /** Its owners as of its last release, where the registry names no publisher. */
    owners: text({ mode: "json" }).$type<string[]>(),
    triedAt: integer(),
    checkedAt: integer(),
    problem: text(),
  },
  (table) => [primaryKey({ columns: [table.ecosystem, table.name] })],
);

export const releases = sqliteTable(
  "releases",
  {
    ecosystem: text().$type<Registry>().notNull(),
    name: text().notNull(),
    version: text().notNull(),
    publishedAt: integer().notNull(),
    publisher: text(),
    artifacts: text({ mode: "json" }).$type<Artifact[]>().notNull(),
    seenAt: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.ecosystem, table.name, table.version] }),
    index("releases_by_revision").on(table.revision),
  ],
);

/** A release that deserves a look. */
export const candidates = sqliteTable(
  "candidates",
  {
    id: text().primaryKey(),
    ecosystem: text().$type<Registry>().notNull(),
    name: text().notNull(),
    version: text().notNull(),
    /** The version that it was compared with. */
    baseline: text(),
    severity: text().$type<Severity>().notNull(),
    state: text().$type<CandidateState>().notNull(),
    reasons: text({ mode: "json" }).$type<CandidateReason[]>().notNull(),
    publishedAt: integer().notNull(),
    createdAt: integer().notNull(),
    updatedAt: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [
    index("candidates_by_package").on(table.ecosystem, table.name),
    index("candidates_by_revision").on(table.revision),
  ],
);
