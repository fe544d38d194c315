/** Claims commands from the store's own coordinator and from the edge, and reports how they ended. */

import type { Client } from "../../../client/mod.ts";
import { type CommandKind, CYCLE_STATES, type CycleState } from "../../../contracts/mod.ts";
import { runnerLocalControl } from "../cycle.ts";
import { type EdgeConnection, isPermanentRejection } from "../edge-connection.ts";
import type { Runner } from "../runner.ts";
import { executeCommand, isLeaseLost } from "./execute.ts";
import {
  buildClaimRequest,
  type CommandOutcome,
  listUnreported,
  markReported,
  type Origin,
  rotateClaimKey,
} from "./ledger.ts";

/** This limit keeps a queue that never empties from delaying the next cycle for ever. */
const MAX_COMMANDS_PER_ROUND = 1000;

export interface CommandResult {
  id: string;
  kind: CommandKind;
  origin: Origin;
  /** `canceled` if the lease was lost before the command ended. */
  state: CycleState | "canceled";
  detail: string;
  /** If false, the result is kept and reported in a later round. */
  reported: boolean;
}

type Coordinator = Pick<Client, "claimCommand" | "renewCommand" | "reportCommand">;

interface CommandSource {
  origin: Origin;
  coordinator: Coordinator;
  /** Returns undefined if the coordinator could not be reached. */
  tryRequest<T>(request: () => Promise<T>): Promise<T | undefined>;
}

export async function processCommands(
  runner: Runner,
  connection: EdgeConnection | undefined,
): Promise<CommandResult[]> {
  const coordinator = runnerLocalControl(runner);
  const results = await processSource(runner, connection, {
    origin: "local",
    coordinator,
    tryRequest: (request) => request(),
  });
  if (!connection) return results;
  const edge: CommandSource = {
    origin: "edge",
    coordinator: connection.client,
    tryRequest: (request) => connection.tryRequest(request),
  };
  return [...results, ...(await processSource(runner, connection, edge))];
}

async function processSource(
  runner: Runner,
  connection: EdgeConnection | undefined,
  source: CommandSource,
): Promise<CommandResult[]> {
  const { origin, coordinator, tryRequest } = source;
  const results: CommandResult[] = [];
  let { reported } = await reportAll(runner, source);
  for (let claims = 0; reported && claims < MAX_COMMANDS_PER_ROUND; claims++) {
    runner.signal.throwIfAborted();
    if (origin === "edge" && !connection?.shouldClaim) break;
    const claim = await tryRequest(() => coordinator.claimCommand(buildClaimRequest(runner, origin)));
    if (claim?.spent) {
      // The response to this key's claim was lost, and its command has since ended without us.
      rotateClaimKey(runner.store, origin);
      continue;
    }
    if (!claim?.command || !claim.lease) break;
    const { command, lease } = claim;
    const { id, kind } = command;
    const renew = (): Promise<unknown> => coordinator.renewCommand(id, { lease });
    const outcome = await executeCommand(runner, connection, { origin, command, lease, renew });
    const round = await reportAll(runner, source);
    reported = round.reported;
    results.push({
      id,
      kind,
      origin,
      state: "canceled",
      detail: "its lease was lost",
      ...outcome,
      ...round.overruled.get(id),
      reported,
    });
  }
  return results;
}

interface Reports {
  /** False if one could not be delivered. */
  reported: boolean;
  /** By command, where the coordinator ended it otherwise, as when it applied a triage itself. */
  overruled: Map<string, CommandOutcome>;
}

/** Reports every result that is still unreported. */
async function reportAll({ store }: Runner, { origin, coordinator, tryRequest }: CommandSource): Promise<Reports> {
  const overruled: Reports["overruled"] = new Map();
  for (const { id, report } of listUnreported(store, origin)) {
    const delivered = await tryRequest(async () => {
      const ended = await coordinator.reportCommand(id, report).catch((error) => {
        // These errors can be ignored: if the command is handed out again, its outcome is taken from the ledger.
        if (!isLeaseLost(error) && !isPermanentRejection(error)) throw error;
      });
      const state = CYCLE_STATES.find((each) => each === ended?.state);
      if (state && state !== report.state) overruled.set(id, { state, detail: ended?.detail ?? "" });
      return true;
    });
    if (!delivered) return { reported: false, overruled };
    markReported(store, { origin, id });
  }
  return { reported: true, overruled };
}
