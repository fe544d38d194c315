import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Outcome } from "../../src/contracts/mod.ts";
import { sessions } from "./events.ts";
import { findings } from "./findings.ts";

/** A package that an agent's call installed, with a copy of the call, so that it outlives the event. */
export const installs = sqliteTable(
  "installs",
  {
    eventId: text().notNull(),
    ecosystem: text().notNull(),
    name: text().notNull(),
    /** Empty when the call pins none. */
    version: text().notNull(),
    /** The range or tag that it asked for instead. */
    wanted: text(),
    maybeLocal: integer({ mode: "boolean" }).notNull(),
    sessionId: integer()
      .notNull()
      .references(() => sessions.id),
    time: integer().notNull(),
    outcome: text().$type<Outcome>().notNull(),
    tool: text().notNull(),
    summary: text().notNull(),
    locator: text().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.eventId, table.ecosystem, table.name, table.version] }),
    index("installs_by_package").on(table.ecosystem, table.name),
    index("installs_by_session").on(table.sessionId),
  ],
);

/** Packages that wait to be matched again. */
export const matchQueue = sqliteTable(
  "match_queue",
  { ecosystem: text().notNull(), name: text().notNull() },
  (table) => [primaryKey({ columns: [table.ecosystem, table.name] })],
);

/** The subject of each finding about a package, which matching uses to find it again. */
export const packageFindings = sqliteTable(
  "package_findings",
  {
    findingId: text()
      .primaryKey()
      .references(() => findings.id),
    ecosystem: text().notNull(),
    name: text().notNull(),
    version: text().notNull(),
    /** Null for the inventory. */
    sessionId: integer().references(() => sessions.id),
    /** Every ID of its vulnerability, including aliases. */
    names: text({ mode: "json" }).$type<string[]>().notNull(),
    /** The repositories and assets that have had the package, each with the time at which it was removed, or null. */
    places: text({ mode: "json" }).$type<Record<string, number | null>>().notNull(),
  },
  (table) => [index("package_findings_by_package").on(table.ecosystem, table.name)],
);

/** An advisory that affects, or once affected, a package that we have. Only these reach the ontology. */
export const matchedAdvisories = sqliteTable(
  "matched_advisories",
  {
    ecosystem: text().notNull(),
    name: text().notNull(),
    version: text().notNull(),
    advisory: text().notNull(),
    state: text().$type<"affected" | "unaffected" | "withdrawn">().notNull(),
    /** What the advisory said when it last matched, as JSON. */
    notice: text().notNull(),
    firstSeen: integer().notNull(),
    lastSeen: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.ecosystem, table.name, table.version, table.advisory] }),
    index("matched_advisories_by_revision").on(table.revision),
  ],
);
