/** A runner is handed what it collects and what its commands do. `app/runner` has the built-in ones. */
import { lockBeside, type Store } from "../../../db/mod.ts";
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
  /** OSV and the registries are asked even if they were a moment ago, which is cheap when nothing has changed. */
  eager?: boolean;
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
  /** Long work awaits it between its steps, so that the lease is renewed. */
  pause(): Promise<void>;
  /** Runs an effect that must not happen twice in one transaction with the record that it has happened. */
  commit(effect: () => CommandOutcome): CommandOutcome;
}

/** A runner that is killed before `commit` runs the handler again, so what comes before it must be safe to repeat. */
export type CommandHandler = (job: CommandJob) => Promise<CommandOutcome>;
export type CommandHandlers = Partial<Record<CommandKind, CommandHandler>>;

/** Throws if the store has a runner already. */
export function lockRunner(store: Store): Promise<Disposable> {
  return lockBeside(store, "runner", () => {
    throw new SecopsError(
      `Another runner is using ${store.path}. Stop it, or ask it for a cycle with: commands queue run_cycle`,
    );
  });
}
