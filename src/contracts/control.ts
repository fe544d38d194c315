/** The limits and the vocabulary that runners and the coordinator share. */

export const CONTROL_LIMITS = {
  leaseSeconds: 60,
  /** A command fails when this many of its leases have run out. */
  leases: 3,
  collectors: 16,
  /** The maximum number of sync receipts that one heartbeat asks about. */
  receipts: 32,
  detailLength: 500,
  noteLength: 2000,
  snapshotBytes: 16 * 1024,
  /** The maximum number of open commands, for one runner and for the whole workspace. */
  openCommands: { each: 1000, all: 10_000 },
  /**
   * Commands are kept for this many days after their last change. Of those that have ended, only the latest
   * `endedCommands` are kept.
   */
  commandDays: 30,
  endedCommands: 10_000,
  /** A runner that has been silent for this many days is deleted. */
  runnerDays: 90,
  /** The maximum number of runners in one response of `status`. */
  statusRunners: 1000,
} as const;

/** A machine's name in the fleet. It is also the label of its bridge token, if that has one. */
export const RUNNER_NAME = /^[\w.@-]{1,64}$/;

/** The `detail` with which a runner fails a triage because its store lacks the finding. */
export const NO_SUCH_FINDING = "no such finding";

export const CYCLE_STATES = ["succeeded", "degraded", "failed"] as const;
export type CycleState = (typeof CYCLE_STATES)[number];

export const COMMAND_STATES = ["queued", "running", ...CYCLE_STATES, "canceled", "recovered"] as const;
export type CommandState = (typeof COMMAND_STATES)[number];

export const COMMAND_KINDS = ["run_cycle", "run_detection", "backfill", "research_package", "triage"] as const;
export type CommandKind = (typeof COMMAND_KINDS)[number];
