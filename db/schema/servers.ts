import { index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { ServerKind } from "../../src/contracts/mod.ts";
import { sessions } from "./events.ts";

/** What a configured MCP server or plugin ran, for one period. Pointing it at something else starts a new row. */
export const agentServers = sqliteTable(
  "agent_servers",
  {
    id: integer().primaryKey(),
    /** Its row in `configured_items`. */
    item: text().notNull(),
    /** The ID in the ontology of its package, or else of its service. */
    entity: text().notNull(),
    /** A `launcher` is a package that only starts the server, connects to it or comes with it. The server has a row too. */
    kind: text().$type<ServerKind | "package" | "launcher">().notNull(),
    /** A service's URL, script, image or program. */
    target: text(),
    /** A package's, if it is pinned. */
    version: text(),
    /** The range or tag of a package that is not. */
    wanted: text(),
    enabled: integer({ mode: "boolean" }).notNull(),
    validFrom: integer().notNull(),
    lastSeen: integer().notNull(),
    validTo: integer(),
    revision: integer().notNull(),
  },
  (table) => [index("agent_servers_by_entity").on(table.entity), index("agent_servers_by_revision").on(table.revision)],
);

/** One session's calls to one server. It outlives the events. */
export const serverCalls = sqliteTable(
  "server_calls",
  {
    sessionId: integer()
      .notNull()
      .references(() => sessions.id),
    entity: text().notNull(),
    /** What the session called the server, if no settings file names it. */
    unknownName: text(),
    /** 0 once the calls turn out to have gone to another server. */
    calls: integer().notNull(),
    firstSeen: integer().notNull(),
    lastSeen: integer().notNull(),
    revision: integer().notNull(),
  },
  (table) => [
    primaryKey({ columns: [table.sessionId, table.entity] }),
    index("server_calls_by_entity").on(table.entity),
    index("server_calls_by_revision").on(table.revision),
  ],
);
