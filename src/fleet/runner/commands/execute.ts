/** Carries out one claimed command, and keeps its lease alive meanwhile. */
import { explainStoreError } from "../../../../db/mod.ts";
import { messageOf, ProblemError, UnavailableError } from "../../../base/mod.ts";
import { CONTROL_LIMITS, type Command } from "../../../contracts/mod.ts";
import { createAbortablePause } from "../../../scan/mod.ts";
import type { EdgeConnection } from "../edge-connection.ts";
import type { Runner } from "../runner.ts";
import { type CommandOutcome, findOutcome, type Origin, recordOutcome, rotateClaimKey } from "./ledger.ts";

const RENEWALS_PER_LEASE = 4;
const MIN_RENEWAL_MS = 100;

export interface ClaimedCommand {
  origin: Origin;
  command: Command;
  lease: string;
  renew(): Promise<unknown>;
}

/** Records the outcome and returns it. Returns undefined if the lease was lost before the command ended. */
export async function executeCommand(
  runner: Runner,
  connection: EdgeConnection | undefined,
  claimed: ClaimedCommand,
): Promise<CommandOutcome | undefined> {
  const { store } = runner;
  const { origin, command, lease } = claimed;
  const key = { origin, id: command.id };

  function commit(effect: () => CommandOutcome): CommandOutcome {
    return store.write(() => {
      const outcome = effect();
      recordOutcome(store, { ...key, ...outcome, lease });
      return outcome;
    });
  }

  const earlier = findOutcome(store, key);
  if (earlier) return commit(() => earlier);
  // The kind comes from the coordinator, so it may be any text.
  const handler = Object.hasOwn(runner.handlers, command.kind) ? runner.handlers[command.kind] : undefined;
  if (!handler) return commit(() => ({ state: "failed", detail: "unsupported" }));

  using renewal = keepLeaseAlive(claimed);
  const signal = AbortSignal.any([runner.signal, renewal.lost]);
  try {
    const outcome = await handler({
      runner: { ...runner, signal },
      connection,
      command,
      pause: createAbortablePause(signal),
      commit,
    });
    return commit(() => outcome);
  } catch (error) {
    runner.signal.throwIfAborted();
    if (renewal.lost.aborted) {
      rotateClaimKey(store, origin);
      return undefined;
    }
    // A busy or full store does not mean that the command failed. It is left to be claimed again.
    if (error instanceof UnavailableError || explainStoreError(error, store.path) !== error) throw error;
    runner.warn(`Command ${command.id} failed: ${messageOf(error)}`);
    return commit(() => findOutcome(store, key) ?? { state: "failed", detail: "error; the runner's log says why" });
  }
}

export function isLeaseLost(error: unknown): boolean {
  return error instanceof ProblemError && ["lease_lost", "invalid_transition", "not_found"].includes(error.code);
}

/** A renewal that fails for any reason but a lost lease is ignored, because the next one may succeed. */
function keepLeaseAlive({ command, renew }: ClaimedCommand): Disposable & { lost: AbortSignal } {
  // Both times are the coordinator's, so this machine's clock does not matter.
  const granted = Date.parse(command.lease_expires_at ?? "") - Date.parse(command.updated_at);
  const leaseMs = Math.min(granted || Infinity, CONTROL_LIMITS.leaseSeconds * 1000);
  const lost = new AbortController();
  const timer = setInterval(
    () => renew().catch((error) => isLeaseLost(error) && lost.abort()),
    Math.max(leaseMs / RENEWALS_PER_LEASE, MIN_RENEWAL_MS),
  );
  return { lost: lost.signal, [Symbol.dispose]: () => clearInterval(timer) };
}
