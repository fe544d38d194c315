/** What a core reports about its own work: runs, the outbox, sources, health and the audit trail. */
import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { CYCLE_STATES } from "./control.ts";
import { CollectorSummarySchema, OutboxDepthSchema } from "./control-runners.ts";
import { PAGE_END } from "./page.ts";
import { DetailedWarningSchema } from "./warning.ts";

const Text = Type.String();
const Time = Type.String({ description: "RFC 3339" });
const Count = Type.Integer({ minimum: 0 });
const LastProblem = orNull(Type.Object({ at: Time, message: Text }));

const RunSchema = Type.Object({
  /** A runner's cycle, or a scan by `live` or `daily`. Each kind has its own numbers. */
  kind: oneOf(["cycle", "scan"]),
  number: Count,
  state: oneOf(CYCLE_STATES),
  started_at: Time,
  finished_at: Time,
  collectors: Type.Array(Type.Object({ ...CollectorSummarySchema.properties, message: Type.Optional(Text) })),
  /** Why something did not reach the edge. */
  delivery_problem: orNull(Text),
});
export type Run = Static<typeof RunSchema>;

export const RunsPageSchema = Type.Object({ items: Type.Array(RunSchema), ...PAGE_END });
export type RunsPage = Static<typeof RunsPageSchema>;

export const OutboxPageSchema = Type.Object({
  ...OutboxDepthSchema.properties,
  has_edge: Type.Boolean({ description: "Whether a runner that uses this store has been configured with an edge" }),
  backoff: orNull(Type.Object({ failures: Count, reason: Text, retry_at: Time })),
  items: Type.Array(
    Type.Object({
      id: Count,
      kind: oneOf(["snapshot", "sync"]),
      sequence: Count,
      key: Text,
      state: oneOf(["waiting", "set_aside"]),
      bytes: Count,
      queued_at: Time,
      attempts: Count,
      reason: orNull(Text),
    }),
  ),
  ...PAGE_END,
});
export type OutboxPage = Static<typeof OutboxPageSchema>;

const SourcePlaceSchema = Type.Object({
  place: Text,
  runtimes: Type.Record(Text, Count, { description: "How many files and databases each runtime has here" }),
  bytes: Count,
  read_at: orNull(Time),
  /** When something new was last found here. */
  changed_at: orNull(Time),
  problem: LastProblem,
});
export type SourcePlace = Static<typeof SourcePlaceSchema>;

const ResearchSourceSchema = Type.Object({
  /** A collector, or one of its feeds, such as `osv:npm`. */
  name: Text,
  enabled: Type.Boolean({ description: "Whether it is enabled in the server's settings" }),
  read_at: orNull(Time),
  problem: LastProblem,
});
export type ResearchSource = Static<typeof ResearchSourceSchema>;

export const SourcesPageSchema = Type.Object({
  items: Type.Array(SourcePlaceSchema),
  ...PAGE_END,
  research: Type.Array(ResearchSourceSchema),
  /** Why the collectors' settings cannot be used. */
  settings_problem: orNull(Text),
});
export type SourcesPage = Static<typeof SourcesPageSchema>;

/** From best to worst. A state's index is the exit status of a health check. */
export const HEALTH_STATES = ["ok", "warning", "critical"] as const;

const HealthCheckSchema = Type.Object({
  name: Text,
  state: oneOf(HEALTH_STATES),
  informational: Type.Boolean({ description: "If true, this check does not affect the overall state" }),
  message: Text,
});
export type HealthCheck = Static<typeof HealthCheckSchema>;

export const HealthSchema = Type.Object({
  state: oneOf(HEALTH_STATES),
  checked_at: Time,
  checks: Type.Array(HealthCheckSchema),
  warnings: Type.Array(DetailedWarningSchema, { description: "Each is also a check, named after its code" }),
});
export type Health = Static<typeof HealthSchema>;

const AuditItemSchema = Type.Object({
  seq: Type.Integer(),
  time: Time,
  actor: Text,
  action: Text,
  subject: Text,
  detail: Type.Record(Text, Text, { description: "The entry's simple fields, each as text of at most 500 characters" }),
  hash: Text,
});
export type AuditItem = Static<typeof AuditItemSchema>;

export const AuditPageSchema = Type.Object({
  head: Type.Object({ seq: Count, hash: Text }),
  items: Type.Array(AuditItemSchema),
  ...PAGE_END,
});
export type AuditPage = Static<typeof AuditPageSchema>;

/** `entries` counts the valid entries. */
export const AuditVerdictSchema = Type.Union([
  Type.Object({
    ok: Type.Literal(true),
    entries: Count,
    head: Text,
    redacted: Type.Optional(
      Type.Integer({ description: "Entries whose secrets an upgrade masked, and a later entry vouches for" }),
    ),
  }),
  Type.Object({ ok: Type.Literal(false), entries: Count, first_bad_entry: Count, problem: Text }),
]);
export type AuditVerdict = Static<typeof AuditVerdictSchema>;
