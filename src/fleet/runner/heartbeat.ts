/** Sends a heartbeat to the edge, and acts on its answer. */
import type { Acknowledgement, Heartbeat } from "../../contracts/mod.ts";
import type { RunnerContext } from "./context.ts";
import { noteAcceptsServers, resendAll } from "./destination.ts";
import type { EdgeConnection } from "./edge-connection.ts";
import { listCycles } from "./history.ts";
import { buildEdgeHeartbeat } from "./messages.ts";
import { updateSentHistory } from "./sent-history.ts";

/** Returns undefined if the edge did not accept it. */
export async function sendHeartbeat(
  { store, warn }: RunnerContext,
  connection: EdgeConnection,
  heartbeat: Heartbeat,
): Promise<Acknowledgement | undefined> {
  const answer = await connection.tryRequest((edge) => edge.heartbeat(heartbeat));
  connection.lastHeartbeat = answer && !answer.history_missing ? heartbeat : undefined;
  if (answer) noteAcceptsServers(store, answer.accepts_servers === true);
  if (answer?.history_missing) {
    resendAll(store);
    if (heartbeat.history?.state !== "unchecked")
      warn("The edge lacks records that it had accepted, so this machine's history is being sent again.");
  } else if (answer) {
    // A restore that undoes any of these syncs undoes the last one too.
    updateSentHistory(store, { receipts: heartbeat.history?.receipts.slice(-1) ?? [] });
  }
  return answer;
}

/** Sends the latest cycle's heartbeat again. If that is accepted, the edge is up and can write to its database. */
export async function edgeAcceptsHeartbeat(runner: RunnerContext, connection: EdgeConnection): Promise<boolean> {
  const [latest] = listCycles(runner.store, 1);
  if (!latest) return false;
  return (await sendHeartbeat(runner, connection, buildEdgeHeartbeat(runner, latest))) !== undefined;
}
