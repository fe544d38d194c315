/** The requests that a cycle would make, built by the same code, with none of them made. */
import { hostedPages } from "../../projection/mod.ts";
import { claimOf, unreported } from "./commands/ledger.ts";
import { destinationOf, hostedOptions, outdatedEntries } from "./destination.ts";
import type { Cycle } from "./history.ts";
import { heartbeatOf, parcelOf, snapshotOf } from "./messages.ts";
import { type Parcel, waitingParcels } from "./outbox.ts";
import type { Runner } from "./runner.ts";

const PATHS = { sync: "ontology/sync", snapshot: "control/snapshots" } as const;

export interface PlannedRequest {
  method: "POST";
  path: string;
  /** Its `Idempotency-Key`. */
  key: string | null;
  /** It waits in the outbox already. */
  queued: boolean;
  body: unknown;
}

/** For a cycle from `collect`, and an edge that accepts everything and has no command waiting. */
export function* plannedRequests(runner: Runner, cycle: Cycle): Generator<PlannedRequest> {
  const { store } = runner;
  const heartbeat = heartbeatOf(runner, cycle);
  const outdated = new Set(outdatedEntries(runner).map(({ id }) => id));
  yield request("control/heartbeats", heartbeat);
  for (const parcel of waitingParcels(store)) if (!outdated.has(parcel.id)) yield { ...keyed(parcel), queued: true };
  yield keyed(parcelOf(runner, cycle.sequence, snapshotOf(runner, cycle)));
  for (const { bodies } of hostedPages(store, hostedOptions(destinationOf(runner)))) {
    for (const body of bodies) yield keyed(parcelOf(runner, cycle.sequence, body));
  }
  if (cycle.outbox.depth > 0) {
    yield request("control/heartbeats", { ...heartbeat, outbox: { ...heartbeat.outbox, depth: 0, bytes: 0 } });
  }
  for (const { id, report } of unreported(store, "edge")) yield request(`control/commands/${id}/report`, report);
  yield request("control/commands/claim", claimOf(runner, "edge"));
}

function request(path: string, body: unknown): PlannedRequest {
  return { method: "POST", path: `/api/v1/${path}`, key: null, queued: false, body };
}

function keyed({ kind, key, body }: Parcel): PlannedRequest {
  return { ...request(PATHS[kind], JSON.parse(body)), key };
}
