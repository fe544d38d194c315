/** Builds the requests that a cycle would send, with the same code as a real cycle, but sends none. */
import type { Heartbeat, HistoryReport } from "../../contracts/mod.ts";
import { hostedPages } from "../../projection/mod.ts";
import { buildClaimRequest, listUnreported } from "./commands/ledger.ts";
import {
  currentDestination,
  edgeAcceptsServers,
  outdatedEntries,
  storedDestination,
  toHostedOptions,
} from "./destination.ts";
import type { Cycle } from "./history.ts";
import { buildEdgeHeartbeat, buildOutboxRequest, buildSnapshot } from "./messages.ts";
import { type OutboxRequest, outboxDepth, waitingRequests } from "./outbox.ts";
import type { Runner } from "./runner.ts";
import { areReceiptsFull, readSentHistory, withReceipt } from "./sent-history.ts";

const PATHS = { sync: "ontology/sync", snapshot: "control/snapshots" } as const;

export interface PlannedRequest {
  method: "POST";
  path: string;
  /** Its `Idempotency-Key`. */
  key: string | null;
  /** It is already waiting in the outbox. */
  queued: boolean;
  body: unknown;
}

/** Takes a cycle that was just collected. Assumes that the edge accepts everything and has no command waiting. */
export function* plannedRequests(runner: Runner, cycle: Cycle): Generator<PlannedRequest> {
  const { store } = runner;
  const sent = buildEdgeHeartbeat(runner, cycle);
  const isSameEdge = Bun.deepEquals(storedDestination(store), currentDestination(runner));
  let { state, receipts }: HistoryReport = isSameEdge ? readSentHistory(store) : { state: "sending", receipts: [] };

  function* heartbeat(change: Partial<Heartbeat> = {}): Generator<PlannedRequest> {
    yield toPlanned("control/heartbeats", { ...sent, history: { state, receipts }, ...change });
    receipts = receipts.slice(-1);
  }

  function* send(request: OutboxRequest, queued = false): Generator<PlannedRequest> {
    if (request.kind === "sync") {
      if (areReceiptsFull(receipts)) yield* heartbeat();
      receipts = withReceipt(receipts, request.key);
    }
    yield { ...toPlanned(PATHS[request.kind], JSON.parse(request.body)), key: request.key, queued };
  }

  const outdated = new Set(outdatedEntries(runner).map(({ id }) => id));
  yield* heartbeat();
  for (const request of waitingRequests(store)) if (!outdated.has(request.id)) yield* send(request, true);
  yield* send(buildOutboxRequest(runner, cycle.sequence, buildSnapshot(runner, cycle)));
  const withoutServers = isSameEdge && edgeAcceptsServers(store) === false;
  for (const { bodies } of hostedPages(store, { ...toHostedOptions(currentDestination(runner)), withoutServers })) {
    for (const body of bodies) yield* send(buildOutboxRequest(runner, cycle.sequence, body));
  }
  if (cycle.outbox.depth > 0 || state === "sending") {
    if (state === "sending") state = "sent";
    yield* heartbeat({ outbox: { ...outboxDepth(store), depth: 0, bytes: 0 } });
  }
  for (const { id, report } of listUnreported(store, "edge")) yield toPlanned(`control/commands/${id}/report`, report);
  yield toPlanned("control/commands/claim", buildClaimRequest(runner, "edge"));
}

function toPlanned(path: string, body: unknown): PlannedRequest {
  return { method: "POST", path: `/api/v1/${path}`, key: null, queued: false, body };
}
