import {
  type Acknowledgement,
  type Claim,
  CONTROL_LIMITS,
  type Command,
  type CommandsPage,
  type CommandsQuery,
  type ControlStatus,
  type NoticesAcknowledged,
  type Renamed,
  type Retired,
  type StatusQuery,
} from "../../contracts/mod.ts";
import { acknowledgeNotices } from "./acknowledge.ts";
import { findCommand, listCommands } from "./command-queries.ts";
import type { ControlContext, ControlOptions, TokenScope } from "./context.ts";
import { recordHeartbeat, recordSnapshot } from "./heartbeats.ts";
import { claimCommand, renewCommand, reportCommand } from "./leases.ts";
import { pruneControl } from "./prune.ts";
import { cancelCommand, type QueueResult, queueCommand } from "./queue.ts";
import { renameRunner } from "./rename.ts";
import { retireRunner } from "./retire.ts";
import { readStatus } from "./status.ts";
import { type AuthoriseSync, withTokenScope } from "./token-scope.ts";

/** Each method validates its body, which may therefore be any parsed JSON. A bad request throws a `ProblemError`. */
export interface Control {
  heartbeat(body: unknown, scope?: TokenScope): Promise<Acknowledgement>;
  snapshot(body: unknown, scope?: TokenScope): Promise<Acknowledgement>;
  claimCommand(body: unknown, scope?: TokenScope): Promise<Claim>;
  renewCommand(id: string, body: unknown, scope?: TokenScope): Promise<Command>;
  reportCommand(id: string, body: unknown, scope?: TokenScope): Promise<Command>;
  status(query?: StatusQuery): Promise<ControlStatus>;
  commands(query?: CommandsQuery): Promise<CommandsPage>;
  command(id: string): Promise<Command>;
  queueCommand(body: unknown, options: { actor: string; key?: string }): Promise<QueueResult>;
  cancelCommand(id: string, options: { actor: string }): Promise<Command>;
  renameRunner(body: unknown, options: { actor: string }): Promise<Renamed>;
  retireRunner(body: unknown, options: { actor: string }): Promise<Retired>;
  acknowledgeNotices(body: unknown, options: { actor: string }): Promise<NoticesAcknowledged>;
  /** Runs a sync, and gives it the check that restricts a labelled token to its own machine's records. */
  withTokenScope<Result>(
    scope: TokenScope | undefined,
    sync: (authorise?: AuthoriseSync) => Promise<Result>,
  ): Promise<Result>;
  prune(): Promise<void>;
}

/** One workspace's coordinator. */
export function createControl(options: ControlOptions): Control {
  const context: ControlContext = {
    ...options,
    leaseSeconds: options.leaseSeconds ?? CONTROL_LIMITS.leaseSeconds,
    ownFindings: options.ownFindings ?? (() => []),
    localSource: options.localSource ?? null,
    findLacking: options.findLacking ?? (async () => []),
    commit: options.commit ?? ((statements) => options.sql.batch(statements)),
  };
  return {
    heartbeat: (body, scope) => recordHeartbeat(context, body, scope),
    snapshot: (body, scope) => recordSnapshot(context, body, scope),
    claimCommand: (body, scope) => claimCommand(context, body, scope),
    renewCommand: (id, body, scope) => renewCommand(context, body, { id, scope }),
    reportCommand: (id, body, scope) => reportCommand(context, body, { id, scope }),
    status: (query = {}) => readStatus(context, query),
    commands: (query = {}) => listCommands(context, query),
    command: (id) => findCommand(context, id),
    queueCommand: (body, queueOptions) => queueCommand(context, body, queueOptions),
    cancelCommand: (id, { actor }) => cancelCommand(context, id, actor),
    renameRunner: (body, { actor }) => renameRunner(context, body, actor),
    retireRunner: (body, { actor }) => retireRunner(context, body, actor),
    acknowledgeNotices: (body, { actor }) => acknowledgeNotices(context, body, actor),
    withTokenScope: (scope, sync) => withTokenScope(context, scope, sync),
    prune: () => context.sql.batch(pruneControl(context.now())),
  };
}
