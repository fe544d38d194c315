/** What a runner reports about itself to the coordinator. No field here can hold text from a transcript. */

import { type Static, Type } from "@sinclair/typebox";
import { oneOf, orNull } from "../base/schema/mod.ts";
import { CONTROL_LIMITS, CYCLE_STATES } from "./control.ts";
import { Count, Counts, Runner, Time, Word } from "./control-fields.ts";
import { FleetNoticeSchema } from "./fleet-notice.ts";
import { PAGE_END } from "./page.ts";
import { FleetWarningSchema, RunnerWarningSchema } from "./runner-warning.ts";

export const OutboxDepthSchema = Type.Object({ depth: Count, bytes: Count, set_aside: Count });
export type OutboxDepth = Static<typeof OutboxDepthSchema>;

const AuditHeadSchema = Type.Object({ sequence: Count, hash: Type.String({ pattern: "^[0-9a-f]{64}$" }) });

/**
 * `idle`: it has judged no call since it was installed, and missed none. `silent`: calls ran that it did not judge.
 * `failing`: the agent recorded that its hook failed. `broken`: its hook is gone, switched off or untrusted.
 */
export const GUARD_STATES = ["judging", "idle", "silent", "failing", "broken"] as const;
export type GuardState = (typeof GUARD_STATES)[number];

const GuardsSchema = Type.Array(Type.Object({ runtime: Word, state: oneOf(GUARD_STATES) }), {
  maxItems: 32,
  description: "The agents in which the guard is installed, and whether it judges their calls",
});

const SecretsSchema = Type.Object(
  { open: Count, rotated: Count, ignored: Count },
  { description: "How many exposed secrets are in each state. Nothing else about them leaves the machine" },
);

export const CollectorSummarySchema = Type.Object({
  name: Word,
  state: oneOf(CYCLE_STATES),
  /** Why it did not succeed, as a fixed word. The message stays on the machine, since it may hold a path. */
  reason: Type.Optional(Word),
  counts: Type.Optional(Counts),
});
export type CollectorSummary = Static<typeof CollectorSummarySchema>;

/** One cycle, as the coordinator sees it. */
export const SnapshotSchema = Type.Object({
  runner: Runner,
  sequence: Count,
  state: oneOf(CYCLE_STATES),
  started_at: Type.Optional(Time),
  finished_at: Type.Optional(Time),
  collectors: Type.Optional(Type.Array(CollectorSummarySchema, { maxItems: CONTROL_LIMITS.collectors })),
  /** The findings that need attention, by severity. */
  severity_breakdown: Type.Optional(Counts),
});
export type Snapshot = Static<typeof SnapshotSchema>;

const HistoryReportSchema = Type.Object(
  {
    /** `unchecked`: it was sent without keeping receipts, so it has to be sent again. */
    state: oneOf(["sending", "sent", "unchecked"]),
    receipts: Type.Array(Type.String({ pattern: "^\\d{1,16}:[0-9a-f]{32}$" }), {
      maxItems: CONTROL_LIMITS.receipts,
      description: "The idempotency keys, after `RUNNER:`, of the last sync that was confirmed and of those since",
    }),
  },
  { description: "What the server should hold of this machine's records" },
);
export type HistoryReport = Static<typeof HistoryReportSchema>;

export const HeartbeatSchema = Type.Object({
  runner: Runner,
  asset: Type.Optional(Type.String({ maxLength: 512, description: "The machine's `asset:edge:` ID" })),
  version: Type.Optional(Word),
  /** The number of the runner's latest cycle. */
  sequence: Type.Optional(Count),
  state: Type.Optional(oneOf(CYCLE_STATES)),
  /** When the next heartbeat is due. The coordinator uses this to detect that a runner has gone silent. */
  interval_seconds: Type.Optional(Count),
  outbox: Type.Optional(OutboxDepthSchema),
  /** The newest entry of the machine's audit trail, kept where that machine cannot rewrite it. */
  audit_head: Type.Optional(AuditHeadSchema),
  guards: Type.Optional(GuardsSchema),
  secrets: Type.Optional(SecretsSchema),
  warnings: Type.Optional(
    Type.Array(Type.Object({ code: Word, since: Type.Optional(Time) }), {
      maxItems: 32,
      description: "The machine's warnings. A code that the server does not know is stored as `unknown`",
    }),
  ),
  history: Type.Optional(HistoryReportSchema),
  /** The cycle's snapshot, to save a request. It was taken if the response has `commands_waiting`. */
  snapshot: Type.Optional(SnapshotSchema),
  /** By the runner's clock. It distinguishes a delayed heartbeat from one sent by a restored store. */
  sent_at: Type.Optional(Time),
});
export type Heartbeat = Static<typeof HeartbeatSchema>;

/** The response to a heartbeat or a snapshot. */
export const AcknowledgementSchema = Type.Object({
  runner: Runner,
  received_at: Time,
  current: Type.Boolean({
    description: "false if the server already had a newer report from this runner, and kept that one",
  }),
  history_missing: Type.Optional(
    Type.Boolean({ description: "For a heartbeat with `history`: true if the runner must send everything again" }),
  ),
  commands_waiting: Type.Optional(
    Type.Boolean({ description: "For a heartbeat with `snapshot`: false if a claim would find no command" }),
  ),
  accepts_servers: Type.Optional(
    Type.Boolean({ description: "For a heartbeat with `history`: true if a runner may sync its agents' MCP servers" }),
  ),
});
export type Acknowledgement = Static<typeof AcknowledgementSchema>;

export const RenameSchema = Type.Object({ from: Runner, to: Runner });
export type Rename = Static<typeof RenameSchema>;

/** It also counts the assets and findings, and the open commands, that moved to the new name. */
export const RenamedSchema = Type.Object({ ...RenameSchema.properties, entities: Count, commands: Count });
export type Renamed = Static<typeof RenamedSchema>;

export const RetireSchema = Type.Object({ runner: Runner });
export type Retire = Static<typeof RetireSchema>;

/** It also counts the machine's findings, which stay listed, and its open commands, which were canceled. */
export const RetiredSchema = Type.Object({
  runner: Runner,
  retired_at: Time,
  retired_by: Type.String(),
  findings: Count,
  commands: Count,
});
export type Retired = Static<typeof RetiredSchema>;

export const AcknowledgeNoticesSchema = Type.Object({
  runner: Runner,
  reason: Type.String({ minLength: 1, maxLength: CONTROL_LIMITS.noteLength }),
});
export type AcknowledgeNotices = Static<typeof AcknowledgeNoticesSchema>;

export const NoticesAcknowledgedSchema = Type.Object({
  runner: Runner,
  notices: Type.Array(FleetNoticeSchema.properties.code, { description: "Those that were not acknowledged before" }),
});
export type NoticesAcknowledged = Static<typeof NoticesAcknowledgedSchema>;

const AcknowledgedSchema = Type.Object(
  { at: Time, by: Type.String(), reason: Type.String() },
  { description: "Present once an operator has acknowledged it, which takes it out of the fleet's `notices`" },
);
export type Acknowledged = Static<typeof AcknowledgedSchema>;
const acknowledged = Type.Optional(AcknowledgedSchema);

const MachineNoticesSchema = Type.Object({
  identity: Type.Optional(
    Type.Object(
      { kind: oneOf(["reinstalled", "shared_name"]), at: Time, other_assets: Type.Array(Type.String()), acknowledged },
      { description: "Present for 90 days after another data folder reported under this name" },
    ),
  ),
  refused: Type.Optional(
    Type.Object(
      { id: Type.String(), owner: Type.String(), at: Time, acknowledged },
      { description: "Present for 90 days after it sent a record that is another machine's: the latest such record" },
    ),
  ),
});
export type MachineNotices = Static<typeof MachineNoticesSchema>;

const RunnerStatusSchema = Type.Object({
  runner: Runner,
  silent: Type.Boolean(),
  last_heartbeat: orNull(Time),
  state: orNull(oneOf(CYCLE_STATES)),
  sequence: orNull(Count),
  asset: orNull(Type.String()),
  version: orNull(Word),
  interval_seconds: orNull(Count),
  outbox: orNull(OutboxDepthSchema),
  audit_head: orNull(AuditHeadSchema),
  /**
   * The last time that the audit head went backwards or changed, which an append-only trail cannot do. Later heartbeats
   * do not clear it, and nor does acknowledging it.
   */
  audit_alarm: orNull(
    Type.Object({
      reason: oneOf(["went_backwards", "changed"]),
      at: Time,
      from: AuditHeadSchema,
      to: AuditHeadSchema,
      acknowledged,
    }),
  ),
  ...MachineNoticesSchema.properties,
  snapshot: orNull(SnapshotSchema),
  guards: Type.Optional(GuardsSchema),
  secrets: Type.Optional(SecretsSchema),
  warnings: Type.Optional(
    Type.Array(RunnerWarningSchema, { description: "Why a lack of findings from this runner cannot be trusted" }),
  ),
});
export type RunnerStatus = Static<typeof RunnerStatusSchema>;

export interface StatusQuery {
  runner?: string;
  limit?: number;
  cursor?: string;
}

export const ControlStatusSchema = Type.Object({
  workspace: Type.String(),
  time: Time,
  runners: Type.Array(RunnerStatusSchema, { description: "One page of runners, sorted by name" }),
  ...PAGE_END,
  runner_count: Count,
  silent: Type.Array(Runner, {
    description: "Runners in the whole fleet that have stopped reporting, longest silent first. At most 1,000",
  }),
  silent_truncated: Type.Optional(
    Type.Literal(true, { description: "Present when more runners are silent than are listed" }),
  ),
  silent_count: Count,
  warnings: Type.Optional(
    Type.Array(FleetWarningSchema, { description: "The warnings of the whole fleet's reporting runners, by code" }),
  ),
  /** How many reporting runners have a warning. */
  warned_count: Type.Optional(Count),
  notices: Type.Optional(
    Type.Array(FleetNoticeSchema, {
      description: "The whole fleet's unacknowledged alarms and other notices, by code",
    }),
  ),
  commands: Type.Record(Type.String(), Count, { description: "How many commands are in each state" }),
});
export type ControlStatus = Static<typeof ControlStatusSchema>;
