/** A runner is given its collectors and command handlers. The built-in ones are in `app/runner`. */
import { acquireLock, type Store } from "../../../db/mod.ts";
import { SecopsError } from "../../base/mod.ts";
import type { Command, CommandKind } from "../../contracts/mod.ts";
import type { CommandOutcome } from "./commands/ledger.ts";
import type { RunnerContext } from "./context.ts";
import type { EdgeConnection } from "./edge-connection.ts";
import type { CollectorResult } from "./history.ts";

export interface Runner extends RunnerContext {
  /** Each cycle runs them in order. */
  collectors: Collector[];
  handlers: CommandHandlers;
  /** Query OSV and the registries even if that was done a moment ago. This is cheap when nothing has changed. */
  forceRefresh?: boolean;
}

export interface Collector {
  /** One word. */
  name: string;
  /** Long work awaits `pause` between its steps. A collector that throws has failed, and the others still run. */
  collect(runner: Runner, pause: () => Promise<void>): Promise<Omit<CollectorResult, "name">>;
}

export interface CommandJob {
  /** Its signal also fires when the command is canceled. */
  runner: Runner;
  connection: EdgeConnection | undefined;
  command: Command;
  /** Long work must await this between its steps, so that the lease can be renewed. */
  pause(): Promise<void>;
  /** For an effect that must not happen twice: runs it and records the outcome in one transaction. */
  commit(effect: () => CommandOutcome): CommandOutcome;
}

/** If the runner is killed before `commit`, the handler runs again, so all work before that must be safe to repeat. */
export type CommandHandler = (job: CommandJob) => Promise<CommandOutcome>;
export type CommandHandlers = Partial<Record<CommandKind, CommandHandler>>;

/** Throws if the store has a runner already. */
export function lockRunner(store: Store): Promise<Disposable> {
  return acquireLock(store, "runner", () => {
    throw new SecopsError(
      `Another runner is using ${store.path}. Stop it, or ask it for a cycle with: commands queue run_cycle`,
    );
  });
}
