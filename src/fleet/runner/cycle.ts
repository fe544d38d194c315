/** One cycle: run the collectors, then report to the edge and to the local coordinator. */
import { sqliteDriver } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Heartbeat } from "../../contracts/mod.ts";
import { countFindings } from "../../findings/mod.ts";
import { type Control, createControl, parseLeaseSeconds } from "../control/mod.ts";
import { combineStates, runCollectors } from "./collectors.ts";
import { deliverOutbox } from "./deliver.ts";
import type { EdgeConnection } from "./edge-connection.ts";
import { sendHeartbeat } from "./heartbeat.ts";
import type { DeliveryResult } from "./history.ts";
import { type Cycle, listCycles, saveCycle } from "./history.ts";
import { buildEdgeHeartbeat, buildHeartbeat, buildOutboxRequest, buildSnapshot } from "./messages.ts";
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

/**
 * Sends a saved cycle's heartbeat and snapshot, and the projection. Returns the cycle, updated with the results. With
 * `combine`, the heartbeat carries the snapshot and asks whether commands wait, so an idle cycle takes one request.
 */
export async function publishCycle(
  runner: Runner,
  connection: EdgeConnection | undefined,
  { cycle: collected, combine = false }: { cycle: Cycle; combine?: boolean },
): Promise<Cycle> {
  let cycle = collected;
  if (connection) {
    const heartbeat = {
      ...buildEdgeHeartbeat(runner, cycle),
      ...(combine && { snapshot: buildSnapshot(runner, cycle) }),
    };
    // A 1.0 edge drops the snapshot, and says nothing of commands.
    const { commands_waiting } = (await sendHeartbeat(runner, connection, heartbeat)) ?? {};
    if (commands_waiting === false) connection.shouldClaim = false;
    const snapshot =
      commands_waiting === undefined
        ? buildOutboxRequest(
            runner,
            cycle.sequence,
            buildSnapshot(runner, withDeliveryState(runner, connection, cycle)),
          )
        : undefined;
    const delivery = await deliverOutbox(runner, connection, { sequence: cycle.sequence, snapshot });
    cycle = await resendHeartbeatIfChanged(runner, connection, withDeliveryState(runner, connection, cycle, delivery));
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
  return delivery.sent + delivery.refused > 0 ? resendHeartbeatIfChanged(runner, connection, after) : after;
}

/** Without this, the edge would go on showing a backlog that has just been delivered until the next cycle. */
async function resendHeartbeatIfChanged(runner: Runner, connection: EdgeConnection, cycle: Cycle): Promise<Cycle> {
  const heartbeat = buildEdgeHeartbeat(runner, cycle);
  const lastSent = connection.lastHeartbeat;
  const reachable = !connection.problem || cycle.outbox.sent > 0;
  if (reachable && !Bun.deepEquals(shownPart(heartbeat), lastSent && shownPart(lastSent)))
    await sendHeartbeat(runner, connection, heartbeat);
  return withDeliveryState(runner, connection, cycle);
}

/** New receipts can wait for the next heartbeat. */
function shownPart({ sent_at: _time, snapshot: _snapshot, history, ...rest }: Heartbeat): object {
  return { ...rest, history: history?.state };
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
