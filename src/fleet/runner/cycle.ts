/** One cycle: run the collectors, then report to the edge and to the local coordinator. */
import { sqliteDriver } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Heartbeat } from "../../contracts/mod.ts";
import { countFindings } from "../../findings/mod.ts";
import { type Control, createControl, parseLeaseSeconds } from "../control/mod.ts";
import { combineStates, runCollectors } from "./collectors.ts";
import { deliverOutbox } from "./deliver.ts";
import type { EdgeConnection } from "./edge-connection.ts";
import type { DeliveryResult } from "./history.ts";
import { type Cycle, listCycles, saveCycle } from "./history.ts";
import { buildHeartbeat, buildOutboxRequest, buildSnapshot } from "./messages.ts";
import { outboxDepth } from "./outbox.ts";
import type { Runner } from "./runner.ts";

const LOCK_TIMEOUT_MS = 15_000;
const NOTHING_SENT: DeliveryResult = { sent: 0, refused: 0, full: false };

/** The local store's coordinator as a runner uses it: it waits for a busy store, and audits nothing. */
export function runnerLocalControl({ store, config, workspace }: Runner): Control {
  const leaseSeconds = parseLeaseSeconds(config.setting("SECOPS_LEASE_SECONDS"));
  return createControl({
    sql: sqliteDriver(store, { lockTimeoutMs: LOCK_TIMEOUT_MS }),
    workspace,
    now: Date.now,
    leaseSeconds,
  });
}

/** Runs the collectors. The cycle's sequence number is only used up once the cycle is saved. */
export async function collectCycle(runner: Runner): Promise<Cycle> {
  const { store, name, edge } = runner;
  const started_at = formatTime(Date.now());
  const collectors = await runCollectors(runner);
  return {
    runner: name,
    sequence: (listCycles(store, 1)[0]?.sequence ?? 0) + 1,
    state: combineStates(collectors),
    started_at,
    finished_at: formatTime(Date.now()),
    collectors,
    severity_breakdown: countFindings(store, { needsAttention: true }),
    edge: edge ? { url: edge.url, problem: null } : null,
    outbox: { ...outboxDepth(store), ...NOTHING_SENT },
  };
}

/** Sends a saved cycle's heartbeat and snapshot, and the projection. Returns the cycle, updated with the results. */
export async function publishCycle(
  runner: Runner,
  connection: EdgeConnection | undefined,
  collected: Cycle,
): Promise<Cycle> {
  let cycle = collected;
  if (connection) {
    const lastSent = buildHeartbeat(runner, cycle);
    await connection.tryRequest((edge) => edge.heartbeat(lastSent));
    const snapshot = buildOutboxRequest(
      runner,
      cycle.sequence,
      buildSnapshot(runner, withDeliveryState(runner, connection, cycle)),
    );
    const delivery = await deliverOutbox(runner, connection, { sequence: cycle.sequence, snapshot });
    cycle = await resendHeartbeatIfChanged(runner, connection, {
      cycle: withDeliveryState(runner, connection, cycle, delivery),
      lastSent,
    });
    saveCycle(runner.store, cycle);
  }
  const control = runnerLocalControl(runner);
  await control.heartbeat(buildHeartbeat(runner, cycle));
  await control.snapshot(buildSnapshot(runner, cycle));
  return cycle;
}

/** Sends whatever has changed or is still waiting since the cycle, followed by a heartbeat if there was anything. */
export async function deliverChanges(runner: Runner, connection: EdgeConnection, cycle: Cycle): Promise<Cycle> {
  const delivery = await deliverOutbox(runner, connection, { sequence: cycle.sequence });
  const after = withDeliveryState(runner, connection, cycle, delivery);
  return delivery.sent + delivery.refused > 0 ? resendHeartbeatIfChanged(runner, connection, { cycle: after }) : after;
}

/** Without this, the edge would go on showing a backlog that has just been delivered until the next cycle. */
async function resendHeartbeatIfChanged(
  runner: Runner,
  connection: EdgeConnection,
  { cycle, lastSent }: { cycle: Cycle; lastSent?: Heartbeat },
): Promise<Cycle> {
  const heartbeat = buildHeartbeat(runner, cycle);
  const reachable = !connection.problem || cycle.outbox.sent > 0;
  if (reachable && !Bun.deepEquals({ ...heartbeat, sent_at: lastSent?.sent_at }, lastSent))
    await connection.tryRequest((edge) => edge.heartbeat(heartbeat));
  return withDeliveryState(runner, connection, cycle);
}

/** The cycle, updated with the deliveries and connection problems since it was collected. */
export function withDeliveryState(
  { store }: Runner,
  connection: EdgeConnection,
  cycle: Cycle,
  delivery: DeliveryResult = { ...NOTHING_SENT, full: cycle.outbox.full },
): Cycle {
  const sent = cycle.outbox.sent + delivery.sent;
  const refused = cycle.outbox.refused + delivery.refused;
  const impaired = connection.problem !== undefined || refused > 0;
  return {
    ...cycle,
    state: impaired && cycle.state === "succeeded" ? "degraded" : cycle.state,
    edge: cycle.edge && { ...cycle.edge, problem: cycle.edge.problem ?? connection.problem ?? null },
    outbox: { ...outboxDepth(store), sent, refused, full: delivery.full },
  };
}
