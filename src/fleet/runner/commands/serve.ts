/** Claims commands from the store's own coordinator and from the edge, and reports how they ended. */

import type { Client } from "../../../client/mod.ts";
import type { CommandKind, CycleState } from "../../../contracts/mod.ts";
import { ownCoordinator } from "../cycle.ts";
import { isRefusedForGood, type Link } from "../link.ts";
import type { Runner } from "../runner.ts";
import { execute, isLeaseLost } from "./execute.ts";
import { claimOf, markReported, type Origin, retireClaimKey, unreported } from "./ledger.ts";

/** So that a queue which never empties cannot hold off the next cycle. */
const MOST_IN_A_ROUND = 1000;

export interface CommandResult {
  id: string;
  kind: CommandKind;
  origin: Origin;
  /** `canceled` when its lease was taken away before it ended. */
  state: CycleState | "canceled";
  detail: string;
  /** If not, the result is kept and sent in a later round. */
  reported: boolean;
}

type Coordinator = Pick<Client, "claimCommand" | "renewCommand" | "reportCommand">;

interface Desk {
  origin: Origin;
  coordinator: Coordinator;
  /** Gives nothing when the coordinator could not be reached. */
  attempt<T>(request: () => Promise<T>): Promise<T | undefined>;
}

export async function serveCommands(runner: Runner, link: Link | undefined): Promise<CommandResult[]> {
  const coordinator = ownCoordinator(runner);
  const results = await serveDesk(runner, link, { origin: "local", coordinator, attempt: (request) => request() });
  if (!link) return results;
  const edge: Desk = { origin: "edge", coordinator: link.client, attempt: (request) => link.attempt(request) };
  return [...results, ...(await serveDesk(runner, link, edge))];
}

async function serveDesk(runner: Runner, link: Link | undefined, desk: Desk): Promise<CommandResult[]> {
  const { origin, coordinator, attempt } = desk;
  const results: CommandResult[] = [];
  let reported = await reportAll(runner, desk);
  for (let claims = 0; reported && claims < MOST_IN_A_ROUND; claims++) {
    runner.signal.throwIfAborted();
    const claim = await attempt(() => coordinator.claimCommand(claimOf(runner, origin)));
    if (claim?.spent) {
      // The answer to this key's claim was lost, and its command ended without us.
      retireClaimKey(runner.store, origin);
      continue;
    }
    if (!claim?.command || !claim.lease) break;
    const { command, lease } = claim;
    const { id, kind } = command;
    const renew = (): Promise<unknown> => coordinator.renewCommand(id, { lease });
    const outcome = await execute(runner, link, { origin, command, lease, renew });
    reported = await reportAll(runner, desk);
    results.push({ id, kind, origin, state: "canceled", detail: "its lease was lost", ...outcome, reported });
  }
  return results;
}

/** False if some result is left to report. */
async function reportAll({ store }: Runner, { origin, coordinator, attempt }: Desk): Promise<boolean> {
  for (const { id, report } of unreported(store, origin)) {
    const settled = await attempt(async () => {
      await coordinator.reportCommand(id, report).catch((error) => {
        // If the command is handed out again, the ledger answers for it.
        if (!isLeaseLost(error) && !isRefusedForGood(error)) throw error;
      });
      return true;
    });
    if (!settled) return false;
    markReported(store, { origin, id });
  }
  return true;
}
