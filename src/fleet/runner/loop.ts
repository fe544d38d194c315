/** Runs a cycle and then the queued commands, either once or until stopped. The caller must hold `lockRunner`. */
import { setTimeout } from "node:timers/promises";
import { explainStoreError } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import { deliverAll } from "../../delivery/mod.ts";
import { readBackoff } from "./backoff.ts";
import { createClaimSchedule } from "./claim-schedule.ts";
import { type CommandResult, processCommands } from "./commands/process.ts";
import { collectCycle, deliverChanges, publishCycle, withDeliveryState } from "./cycle.ts";
import { EdgeConnection } from "./edge-connection.ts";
import { type Cycle, listCycles, saveCycle } from "./history.ts";
import type { Runner } from "./runner.ts";

const DEFAULT_POLL_MS = 30_000;

export interface CycleReport extends Cycle {
  commands: CommandResult[];
}

export interface LoopOptions {
  /** How often it looks for commands between cycles. If this is set, it does so on an idle edge too. */
  pollMs?: number;
  onCycle(report: CycleReport): void;
  /** Called for each command that is carried out between cycles. */
  onCommand(result: CommandResult): void;
}

/** With `force`, the edge is tried even during a backoff, and gets each message in a request of its own. */
export async function runCycle(runner: Runner, { force = false } = {}): Promise<CycleReport> {
  const connection = EdgeConnection.create(runner, { force });
  const collected = await collectCycle(runner);
  saveCycle(runner.store, collected);
  await deliverAll(runner.store, runner.config, { warn: runner.warn, signal: runner.signal });
  let cycle = await publishCycle(runner, connection, { cycle: collected, combine: !force });
  const commands = await processCommands(runner, connection);
  if (commands.length > 0) await notifyWithoutWarnings(runner);
  if (connection) {
    // A command may have run a later cycle. The edge must not then get a heartbeat with this cycle's older number.
    const [latest = cycle] = listCycles(runner.store, 1);
    if (commands.length > 0) cycle = await deliverChanges(runner, connection, { ...cycle, sequence: latest.sequence });
    cycle = { ...withDeliveryState(runner, connection, cycle), sequence: collected.sequence };
    saveCycle(runner.store, cycle);
    connection.updateBackoff();
  }
  return { ...cycle, commands };
}

/** Returns when the runner's signal fires. No failure ends it. */
export async function runLoop(runner: Runner, options: LoopOptions): Promise<void> {
  const { store, signal, intervalMs, warn } = runner;
  const { pollMs = DEFAULT_POLL_MS, onCycle, onCommand } = options;
  // A monotonic clock, because the wall clock may be set back.
  let dueAt = performance.now();
  const claims = createClaimSchedule(() => performance.now());
  while (!signal.aborted) {
    try {
      if (performance.now() >= dueAt) {
        dueAt = performance.now() + intervalMs;
        const report = await runCycle(runner);
        claims.noteAsked(report.commands);
        onCycle(report);
      } else {
        // A poll without a request would end the backoff without having tried the edge.
        const askEdge = options.pollMs !== undefined || claims.isDue() || readBackoff(store) !== undefined;
        const results = await poll(runner, askEdge);
        if (askEdge) claims.noteAsked(results);
        for (const result of results) onCommand(result);
      }
      await setTimeout(Math.max(0, Math.min(dueAt - performance.now(), pollMs)) + 1, undefined, { signal });
    } catch (error) {
      if (signal.aborted) return;
      warn(`The runner will try again: ${messageOf(explainStoreError(error, store.path))}`);
      await setTimeout(Math.min(pollMs, intervalMs), undefined, { signal }).catch(() => undefined);
    }
  }
}

/**
 * Sends triage changes and retries to the SIEM and the webhook between cycles. A failure is reported by the next cycle,
 * rather than at every poll.
 */
function notifyWithoutWarnings({ store, config, signal }: Runner): Promise<unknown> {
  return deliverAll(store, config, { warn: () => {}, signal });
}

/** Changes are sent at every poll, whether or not it asks the edge for commands. */
async function poll(runner: Runner, askEdge: boolean): Promise<CommandResult[]> {
  const connection = EdgeConnection.create(runner);
  if (connection) connection.shouldClaim = askEdge;
  const commands = await processCommands(runner, connection);
  await notifyWithoutWarnings(runner);
  const [latest] = listCycles(runner.store, 1);
  if (!connection || !latest) return commands;
  if (connection.isOpen) await deliverChanges(runner, connection, latest);
  if (connection.problem && !readBackoff(runner.store)) runner.warn(connection.problem);
  connection.updateBackoff();
  return commands;
}
