/** The messages that the runner sends. They are built field by field, so that no error message can leak into one. */

import { readMeta } from "../../../db/mod.ts";
import { version } from "../../../package.json";
import { readHead } from "../../audit/mod.ts";
import { formatTime, SecopsError } from "../../base/mod.ts";
import { CONTROL_LIMITS, type Heartbeat, RUNTIME_NAMES, type Snapshot, type SyncBody } from "../../contracts/mod.ts";
import { countSecrets } from "../../findings/secrets/mod.ts";
import { readGuardHealth } from "../../scan/mod.ts";
import { readWarnings } from "../../warnings/mod.ts";
import type { RunnerContext } from "./context.ts";
import type { Cycle } from "./history.ts";
import { hashKeyParts } from "./identity.ts";
import { type OutboxRequest, outboxDepth } from "./outbox.ts";
import { readSentHistory } from "./sent-history.ts";

function listGuards({ store, config }: RunnerContext): NonNullable<Heartbeat["guards"]> {
  try {
    return readGuardHealth(store, config)
      .filter(({ runtime }) => Object.hasOwn(RUNTIME_NAMES, runtime))
      .map(({ runtime, state }) => ({ runtime, state }));
  } catch (error) {
    // A damaged record must not stop the heartbeat. Each scan warns of it.
    if (error instanceof SecopsError) return [];
    throw error;
  }
}

export function buildHeartbeat(runner: RunnerContext, { sequence, state }: Cycle): Heartbeat {
  const { store, config, name, intervalMs } = runner;
  const warnings = readWarnings(store, config).map(({ code, since }) => ({ code, since }));
  const head = readHead(store);
  const guards = listGuards(runner);
  return {
    runner: name,
    asset: `asset:edge:${readMeta(store, "asset_key")}`,
    version,
    sequence,
    // This is all that a 1.0 edge learns of the warnings.
    state: state === "succeeded" && warnings.length > 0 ? "degraded" : state,
    interval_seconds: Math.ceil(intervalMs / 1000),
    outbox: outboxDepth(store),
    audit_head: { sequence: head.seq, hash: head.hash },
    ...(guards.length > 0 && { guards }),
    secrets: countSecrets(store),
    ...(warnings.length > 0 && { warnings }),
    sent_at: formatTime(Date.now()),
  };
}

/** Unlike the store's own coordinator, the edge is also asked whether it still holds what it was sent. */
export function buildEdgeHeartbeat(runner: RunnerContext, cycle: Cycle): Heartbeat {
  const { state, receipts } = readSentHistory(runner.store);
  return { ...buildHeartbeat(runner, cycle), history: { state, receipts } };
}

export function buildSnapshot({ name }: RunnerContext, cycle: Cycle): Snapshot {
  const { sequence, state, started_at, finished_at, severity_breakdown } = cycle;
  const collectors = cycle.collectors
    .slice(0, CONTROL_LIMITS.collectors)
    .map(({ name, state, reason, counts }) => ({ name, state, reason, counts }));
  return { runner: name, sequence, state, started_at, finished_at, collectors, severity_breakdown };
}

/** The idempotency key includes the sequence number, so a value that changes back is not mistaken for a replay. */
export function buildOutboxRequest(
  { store, name, storeGeneration }: RunnerContext,
  sequence: number,
  content: Snapshot | SyncBody,
): OutboxRequest {
  const body = JSON.stringify(content);
  const kind = "entities" in content ? "sync" : "snapshot";
  const hash = hashKeyParts(storeGeneration, readSentHistory(store).resends, body);
  return { kind, sequence, key: `${name}:${sequence}:${hash}`, body };
}

/** A request for some of the records of another. The same part always gets the same key. */
export function buildPartRequest({ kind, sequence, key }: OutboxRequest, part: SyncBody): OutboxRequest {
  const body = JSON.stringify(part);
  return { kind, sequence, key: key.replace(/[^:]*$/, hashKeyParts(key, body)), body };
}
