import {
  type Acknowledgement,
  type Claim,
  CONTROL_LIMITS,
  type Command,
  type CommandsPage,
  type CommandsQuery,
  type ControlStatus,
  type Renamed,
  type StatusQuery,
} from "../../contracts/mod.ts";
import { findCommand, listCommands } from "./commands.ts";
import type { ControlOptions, Coordinator, Speaker } from "./context.ts";
import { claim, renew, report } from "./leases.ts";
import { pruneControl } from "./prune.ts";
import { cancel, type Queued, queue } from "./queue.ts";
import { rename } from "./rename.ts";
import { heartbeat, snapshot } from "./runners.ts";
import { type Guard, scoped } from "./scope.ts";
import { status } from "./status.ts";

/** Each body is checked here, so it may be any parsed JSON. A refusal is a `ProblemError`. */
export interface Control {
  heartbeat(body: unknown, speaker?: Speaker): Promise<Acknowledgement>;
  snapshot(body: unknown, speaker?: Speaker): Promise<Acknowledgement>;
  claimCommand(body: unknown, speaker?: Speaker): Promise<Claim>;
  renewCommand(id: string, body: unknown, speaker?: Speaker): Promise<Command>;
  reportCommand(id: string, body: unknown, speaker?: Speaker): Promise<Command>;
  status(query?: StatusQuery): Promise<ControlStatus>;
  commands(query?: CommandsQuery): Promise<CommandsPage>;
  command(id: string): Promise<Command>;
  queueCommand(body: unknown, options: { actor: string; key?: string }): Promise<Queued>;
  cancelCommand(id: string, options: { actor: string }): Promise<Command>;
  renameRunner(body: unknown, options: { actor: string }): Promise<Renamed>;
  /** Runs a sync with the guard that holds it to the speaker's machine. */
  scoped<Result>(speaker: Speaker | undefined, sync: (guard?: Guard) => Promise<Result>): Promise<Result>;
  prune(): Promise<void>;
}

/** One workspace's coordinator. */
export function createControl(options: ControlOptions): Control {
  const context: Coordinator = {
    ...options,
    leaseSeconds: options.leaseSeconds ?? CONTROL_LIMITS.leaseSeconds,
    ownFindings: options.ownFindings ?? (() => []),
    commit: options.commit ?? ((statements) => options.sql.batch(statements)),
  };
  return {
    heartbeat: (body, speaker) => heartbeat(context, body, speaker),
    snapshot: (body, speaker) => snapshot(context, body, speaker),
    claimCommand: (body, speaker) => claim(context, body, speaker),
    renewCommand: (id, body, speaker) => renew(context, body, { id, speaker }),
    reportCommand: (id, body, speaker) => report(context, body, { id, speaker }),
    status: (query = {}) => status(context, query),
    commands: (query = {}) => listCommands(context, query),
    command: (id) => findCommand(context, id),
    queueCommand: (body, by) => queue(context, body, by),
    cancelCommand: (id, { actor }) => cancel(context, id, actor),
    renameRunner: (body, { actor }) => rename(context, body, actor),
    scoped: (speaker, sync) => scoped(context, speaker, sync),
    prune: () => context.sql.batch(pruneControl(context.now())),
  };
}
