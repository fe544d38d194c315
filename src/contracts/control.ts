/** What runners and the coordinator say to each other. Nothing here has room for text from a transcript. */
import { type Static, Type } from "@sinclair/typebox";
import { DISPOSITIONS, STATUSES } from "./finding.ts";
import { oneOf } from "./one-of.ts";
import { orNull } from "./or-null.ts";

export const CONTROL_LIMITS = {
  leaseSeconds: 60,
  /** A command fails when this many of its leases have run out. */
  leases: 3,
  collectors: 16,
  detailLength: 500,
  noteLength: 2000,
  snapshotBytes: 16 * 1024,
  /** Commands that have not ended: for one addressee, and in a workspace. */
  openCommands: { each: 1000, all: 10_000 },
  /** Commands are kept this long after their last change, and only the latest so many of those that have ended. */
  commandDays: 30,
  endedCommands: 10_000,
  /** A runner that has been silent this long is forgotten. */
  runnerDays: 90,
  /** The runners in one answer of `status`. */
  statusRunners: 1000,
} as const;

/** A machine's name in the fleet. It is also the label of its bridge token, if that has one. */
export const RUNNER_NAME = /^[\w.@-]{1,64}$/;

/** The source of every claim that a runner syncs. */
export function runnerSource(runner: string): string {
  return `runner:${runner}`;
}

export const CYCLE_STATES = ["succeeded", "degraded", "failed"] as const;
export type CycleState = (typeof CYCLE_STATES)[number];

export const COMMAND_STATES = ["queued", "running", ...CYCLE_STATES, "canceled", "recovered"] as const;
export type CommandState = (typeof COMMAND_STATES)[number];

export const COMMAND_KINDS = ["run_cycle", "run_detection", "backfill", "research_package", "triage"] as const;
export type CommandKind = (typeof COMMAND_KINDS)[number];

const Runner = Type.String({ pattern: RUNNER_NAME.source, description: "The machine's name in the fleet" });
const Time = Type.String({ description: "RFC 3339" });
const Count = Type.Integer({ minimum: 0, maximum: Number.MAX_SAFE_INTEGER });
const Word = Type.String({ pattern: "^[\\w.+-]{1,64}$" });
const Counts = Type.Record(Word, Count, { maxProperties: 32, additionalProperties: false });
const Detail = Type.String({ maxLength: CONTROL_LIMITS.detailLength });

export const OutboxDepthSchema = Type.Object({ depth: Count, bytes: Count, set_aside: Count });
export type OutboxDepth = Static<typeof OutboxDepthSchema>;

const AuditHeadSchema = Type.Object({ sequence: Count, hash: Type.String({ pattern: "^[0-9a-f]{64}$" }) });

export const HeartbeatSchema = Type.Object({
  runner: Runner,
  asset: Type.Optional(Type.String({ maxLength: 512, description: "The machine's `asset:edge:` ID" })),
  version: Type.Optional(Word),
  /** The number of the runner's latest cycle. */
  sequence: Type.Optional(Count),
  state: Type.Optional(oneOf(CYCLE_STATES)),
  /** When the next is due, from which the coordinator tells that a runner has gone silent. */
  interval_seconds: Type.Optional(Count),
  outbox: Type.Optional(OutboxDepthSchema),
  /** The newest entry of the machine's audit trail, kept where that machine cannot rewrite it. */
  audit_head: Type.Optional(AuditHeadSchema),
  /** By the runner's clock. It tells a heartbeat that is late from one of a store that was restored. */
  sent_at: Type.Optional(Time),
});
export type Heartbeat = Static<typeof HeartbeatSchema>;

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

const CommandPayloadSchema = Type.Object({
  /** For `triage`, with at least one of the next three. */
  finding: Type.Optional(Type.String({ maxLength: 64 })),
  status: Type.Optional(oneOf(STATUSES)),
  disposition: Type.Optional(oneOf(DISPOSITIONS)),
  note: Type.Optional(Type.String({ minLength: 1, maxLength: CONTROL_LIMITS.noteLength })),
  /** For `research_package`: a `pkg:` or `pkgver:` ID. */
  package: Type.Optional(Type.String({ maxLength: 512 })),
});
export type CommandPayload = Static<typeof CommandPayloadSchema>;

export const NewCommandSchema = Type.Object({
  kind: oneOf(COMMAND_KINDS),
  /** Left out, any runner may claim it; a `triage` then goes to the machine that owns the finding. */
  runner: Type.Optional(orNull(Runner)),
  payload: Type.Optional(CommandPayloadSchema),
});
export type NewCommand = Static<typeof NewCommandSchema>;

export const CommandSchema = Type.Object({
  id: Type.String(),
  kind: oneOf(COMMAND_KINDS),
  state: oneOf(COMMAND_STATES),
  /** Whom it is addressed to. */
  runner: orNull(Runner),
  payload: CommandPayloadSchema,
  queued_by: Type.String(),
  queued_at: Time,
  updated_at: Time,
  claimed_by: orNull(Runner),
  /** How often it has been claimed. */
  attempts: Count,
  lease_expires_at: orNull(Time),
  detail: orNull(Detail),
});
export type Command = Static<typeof CommandSchema>;

export const ClaimRequestSchema = Type.Object({
  runner: Runner,
  /** The same key gets the same command and lease again, so that a reply that is lost costs no attempt. */
  claim_key: Type.Optional(Word),
});
export type ClaimRequest = Static<typeof ClaimRequestSchema>;

/** The first two are null when nothing waits. Only this answer shows the lease. */
export const ClaimSchema = Type.Object({
  command: orNull(CommandSchema),
  lease: orNull(Type.String()),
  spent: Type.Optional(Type.Boolean({ description: "The key's command has ended. Claim again with a new key" })),
});
export type Claim = Static<typeof ClaimSchema>;

export const RenewalSchema = Type.Object({ lease: Word });
export type Renewal = Static<typeof RenewalSchema>;

/** The same report under the same lease may be sent again. */
export const ReportSchema = Type.Object({ lease: Word, state: oneOf(CYCLE_STATES), detail: Type.Optional(Detail) });
export type Report = Static<typeof ReportSchema>;

/** The answer to a heartbeat or a snapshot. */
export const AcknowledgementSchema = Type.Object({
  runner: Runner,
  received_at: Time,
  current: Type.Boolean({ description: "false when a newer one had arrived before it, and was kept" }),
});
export type Acknowledgement = Static<typeof AcknowledgementSchema>;

export const RenameSchema = Type.Object({ from: Runner, to: Runner });
export type Rename = Static<typeof RenameSchema>;

/** With how many assets and findings, and how many open commands, went to the new name. */
export const RenamedSchema = Type.Object({ ...RenameSchema.properties, entities: Count, commands: Count });
export type Renamed = Static<typeof RenamedSchema>;

export interface CommandsQuery {
  /** With commas between, as is `kind`. */
  state?: string;
  kind?: string;
  runner?: string;
  finding?: string;
  limit?: number;
  cursor?: string;
}

export const CommandsPageSchema = Type.Object({ items: Type.Array(CommandSchema), next_cursor: orNull(Type.String()) });
export type CommandsPage = Static<typeof CommandsPageSchema>;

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
  /** The last time that the head did what an append-only trail cannot. Later heartbeats do not clear it. */
  audit_alarm: orNull(
    Type.Object({ reason: oneOf(["went_backwards", "changed"]), at: Time, from: AuditHeadSchema, to: AuditHeadSchema }),
  ),
  snapshot: orNull(SnapshotSchema),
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
  runners: Type.Array(RunnerStatusSchema, { description: "One page, by name" }),
  next_cursor: orNull(Type.String()),
  runner_count: Count,
  silent: Type.Array(Runner, { description: "Of the whole fleet, the longest silent first; at most 1,000" }),
  silent_count: Count,
  commands: Type.Record(Type.String(), Count, { description: "How many are in each state" }),
});
export type ControlStatus = Static<typeof ControlStatusSchema>;
