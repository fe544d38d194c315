import { index, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { CapabilityKind, ConfigurationScope } from "../../src/contracts/mod.ts";

/** An MCP server, skill, plugin or hook in an agent's settings, as scans last saw it. Its row outlasts its removal. */
export const configuredItems = sqliteTable(
  "configured_items",
  {
    /** A hash of where it is set and what it is called. */
    id: text().primaryKey(),
    runtime: text().notNull(),
    kind: text().$type<CapabilityKind>().notNull(),
    name: text().notNull(),
    scope: text().$type<ConfigurationScope>().notNull(),
    /** The home whose settings it was found through. */
    home: text().notNull(),
    project: text(),
    file: text().notNull(),
    /** The plugin that brings it. */
    plugin: text(),
    enabled: integer({ mode: "boolean" }).notNull(),
    /** A local server's command line, a hook's command, or what the runtime fetches from npm for a plugin. */
    command: text(),
    /** A local server's program and arguments. */
    argv: text({ mode: "json" }).$type<string[]>(),
    url: text(),
    /** A plugin's. */
    version: text(),
    /** Of its redacted definition, and of the text of a skill or a script. */
    digest: text().notNull(),
    /** It was there when its runtime, or its project, was first looked at. */
    baseline: integer({ mode: "boolean" }).notNull(),
    firstSeen: integer().notNull(),
    changedAt: integer(),
    removedAt: integer(),
    revision: integer().notNull(),
    /** Changes whenever the digest or the effects may have, so that an item is not read again for nothing. */
    stamp: text().notNull().default(""),
    /** The version of the analyser that last examined it, and a hash of the effects that it found. */
    analyser: integer().notNull().default(0),
    effectsDigest: text().notNull().default(""),
    /**
     * The event that has its effects, or empty if it has none. Null if it is disabled or removed, or another runtime's
     * row stands for it.
     */
    record: text(),
  },
  (table) => [index("configured_items_by_revision").on(table.revision)],
);

/** A runtime's settings for one home or one project. The first look at them was their baseline. */
export const configuredPlaces = sqliteTable("configured_places", {
  /** A hash of the next three. */
  id: text().primaryKey(),
  runtime: text().notNull(),
  home: text().notNull(),
  project: text(),
  /** While a file switches permissions off here: that file, a hash of the setting, and the event that says so. */
  file: text(),
  digest: text(),
  record: text(),
});
