/** Builds the requests that a cycle would send, with the same code as a real cycle, but sends none. */
import { hostedPages } from "../../projection/mod.ts";
import { buildClaimRequest, listUnreported } from "./commands/ledger.ts";
import { currentDestination, outdatedEntries, toHostedOptions } from "./destination.ts";
import type { Cycle } from "./history.ts";
import { buildHeartbeat, buildOutboxRequest, buildSnapshot } from "./messages.ts";
import { type OutboxRequest, waitingRequests } from "./outbox.ts";
import type { Runner } from "./runner.ts";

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
  const heartbeat = buildHeartbeat(runner, cycle);
  const outdated = new Set(outdatedEntries(runner).map(({ id }) => id));
  yield toPlanned("control/heartbeats", heartbeat);
  for (const request of waitingRequests(store))
    if (!outdated.has(request.id)) yield { ...toPlannedWithKey(request), queued: true };
  yield toPlannedWithKey(buildOutboxRequest(runner, cycle.sequence, buildSnapshot(runner, cycle)));
  for (const { bodies } of hostedPages(store, toHostedOptions(currentDestination(runner)))) {
    for (const body of bodies) yield toPlannedWithKey(buildOutboxRequest(runner, cycle.sequence, body));
  }
  if (cycle.outbox.depth > 0) {
    yield toPlanned("control/heartbeats", { ...heartbeat, outbox: { ...heartbeat.outbox, depth: 0, bytes: 0 } });
  }
  for (const { id, report } of listUnreported(store, "edge")) yield toPlanned(`control/commands/${id}/report`, report);
  yield toPlanned("control/commands/claim", buildClaimRequest(runner, "edge"));
}

function toPlanned(path: string, body: unknown): PlannedRequest {
  return { method: "POST", path: `/api/v1/${path}`, key: null, queued: false, body };
}

function toPlannedWithKey({ kind, key, body }: OutboxRequest): PlannedRequest {
  return { ...toPlanned(PATHS[kind], JSON.parse(body)), key };
}
