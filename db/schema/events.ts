import { sql } from "drizzle-orm";
import { index, integer, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Effect, Outcome, Run, StoredEvent } from "../../src/contracts/mod.ts";

export const sessions = sqliteTable(
  "sessions",
  {
    id: integer().primaryKey(),
    runtime: text().notNull(),
    /** The runtime's own ID for it. */
    session: text().notNull(),
    key: text(),
    parent: text(),
    /** The folder that it was started in. This and the next three are null if the runtime does not record them. */
    project: text(),
    model: text(),
    permissionMode: text(),
    runtimeVersion: text(),
    firstSeen: integer().notNull(),
    lastSeen: integer().notNull(),
    toolCalls: integer().notNull(),
    /** The last run that found new events in it. */
    lastRun: integer().notNull(),
    revision: integer().notNull(),
    /** Who serves `model`, if the runtime records that. */
    provider: text(),
  },
  (table) => [
    uniqueIndex("sessions_by_name").on(table.session, table.runtime),
    index("sessions_by_key").on(table.key, table.firstSeen).where(sql`key IS NOT NULL`),
    index("sessions_by_run").on(table.lastRun),
    index("sessions_by_revision").on(table.revision),
  ],
);

/** One ordered stream of events: of a session, or of the runtime's own records. */
export const threads = sqliteTable(
  "threads",
  {
    id: integer().primaryKey(),
    runtime: text().notNull(),
    sessionId: integer().references(() => sessions.id),
    name: text().notNull(),
    /**
     * For a sub-agent, the thread of the agent at the top of its family. The analyser's memory and the detector's state
     * are stored with that thread.
     */
    rootId: integer(),
  },
  (table) => [
    uniqueIndex("threads_by_name").on(table.sessionId, table.runtime, table.name),
    index("threads_by_root").on(table.rootId).where(sql`root_id IS NOT NULL`),
  ],
);

/** The events that may use an MCP server or a skill. A query gets their index only if it has exactly this condition. */
export const MAY_USE_CAPABILITY =
  "CASE kind WHEN 'call' THEN instr(tool, '__') OR tool IN ('Skill', 'skill', 'activate_skill') OR instr(summary, '/SKILL.md') WHEN 'prompt' THEN instr(summary, '<command-name>') OR instr(summary, '<skill>') END";

export const events = sqliteTable(
  "events",
  {
    /** The order of reading, which within a thread is the transcript's. Numbers are skipped but never reused. */
    seq: integer().primaryKey(),
    /** Looked up through `seen`. */
    id: text().notNull(),
    threadId: integer()
      .notNull()
      .references(() => threads.id),
    kind: text().$type<StoredEvent["kind"]>().notNull(),
    time: integer().notNull(),
    tool: text().notNull(),
    summary: text().notNull(),
    outcome: text().$type<Outcome>().notNull(),
    reason: text(),
    counted: integer({ mode: "boolean" }).notNull(),
    refersTo: text(),
    locator: text().notNull(),
    /** Null when there are none. */
    effects: text({ mode: "json" }).$type<Effect[]>(),
    analyser: integer().notNull(),
    readAt: integer().notNull(),
    /** Deferred: it is older than the `--since` of the scan that read it, so no scan has counted it yet. */
    held: integer({ mode: "boolean" }).notNull(),
    /** Null if it was read from a transcript alone, `export` if from an OTLP export alone, or `both`. */
    origin: text().$type<"export" | "both">(),
    /** For a call or a prompt, short hashes by which its copy of the other origin is recognised. */
    fingerprint: integer(),
  },
  (table) => [
    index("events_by_thread").on(table.threadId),
    index("prompts_by_thread").on(table.threadId).where(sql`kind = 'prompt'`),
    index("exports_by_thread").on(table.threadId).where(sql`origin = 'export'`),
    index("guard_decisions").on(table.threadId).where(sql`kind = 'record' AND tool = 'guard'`),
    index("capability_uses").on(table.threadId).where(sql.raw(MAY_USE_CAPABILITY)),
    index("held_events").on(table.time).where(sql`held = 1`),
  ],
);

/**
 * Every event that was ever read, whether or not it has a row in `events`.
 * The migration makes this table WITHOUT ROWID, which Drizzle cannot express.
 */
export const seen = sqliteTable("seen", {
  id: text().primaryKey(),
  seq: integer().notNull(),
  /** The version that last analysed it from its transcript; 0 if it came from a replay file. */
  analyser: integer().notNull(),
});

export const cursors = sqliteTable("cursors", {
  /** A hash of the reader's name for it, since a path can hold a secret. */
  name: text().primaryKey(),
  value: text().notNull(),
});

export const analyserMemories = sqliteTable("analyser_memories", {
  threadId: integer()
    .primaryKey()
    .references(() => threads.id),
  memory: text().notNull(),
});

export const detectorStates = sqliteTable("detector_states", {
  threadId: integer()
    .primaryKey()
    .references(() => threads.id),
  state: text().notNull(),
});

/** The latest scans, except a runner's, which are recorded with its cycles. */
export const scans = sqliteTable("scans", {
  run: integer().primaryKey(),
  startedAt: integer().notNull(),
  finishedAt: integer().notNull(),
  result: text({ mode: "json" }).$type<Run["collectors"][number]>().notNull(),
});

/** The sources that scans have found, totalled by the location that was searched. */
export const sourcePlaces = sqliteTable("source_places", {
  place: text().primaryKey(),
  runtimes: text({ mode: "json" }).$type<Record<string, number>>().notNull(),
  bytes: integer().notNull(),
  triedAt: integer().notNull(),
  readAt: integer(),
  changedAt: integer(),
  problem: text(),
  problemAt: integer(),
});
