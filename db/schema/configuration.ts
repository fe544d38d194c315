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
  },
  (table) => [index("configured_items_by_revision").on(table.revision)],
);
