/** One cycle: collect, then tell the coordinators. */
import { sqliteDriver } from "../../../db/mod.ts";
import { formatTime } from "../../base/mod.ts";
import type { Heartbeat } from "../../contracts/mod.ts";
import { countFindings } from "../../findings/mod.ts";
import { type Control, createControl, parseLeaseSeconds } from "../control/mod.ts";
import { runCollectors, stateOf } from "./collectors.ts";
import { deliver } from "./deliver.ts";
import type { Delivery } from "./history.ts";
import { type Cycle, listCycles, saveCycle } from "./history.ts";
import type { Link } from "./link.ts";
import { heartbeatOf, parcelOf, snapshotOf } from "./messages.ts";
import { outboxDepth } from "./outbox.ts";
import type { Runner } from "./runner.ts";

const LOCK_TIMEOUT_MS = 15_000;
const NOTHING_SENT: Delivery = { sent: 0, refused: 0, full: false };

/** The store's own coordinator, as a runner uses it: it waits out a busy store, and audits nothing. */
export function ownCoordinator({ store, config, workspace }: Runner): Control {
  const leaseSeconds = parseLeaseSeconds(config.setting("SECOPS_LEASE_SECONDS"));
  return createControl({
    sql: sqliteDriver(store, { lockTimeoutMs: LOCK_TIMEOUT_MS }),
    workspace,
    now: Date.now,
    leaseSeconds,
  });
}

/** Runs the collectors. The cycle takes its number for good only when it is saved. */
export async function collect(runner: Runner): Promise<Cycle> {
  const { store, name, edge } = runner;
  const started_at = formatTime(Date.now());
  const collectors = await runCollectors(runner);
  return {
    runner: name,
    sequence: (listCycles(store, 1)[0]?.sequence ?? 0) + 1,
    state: stateOf(collectors),
    started_at,
    finished_at: formatTime(Date.now()),
    collectors,
    severity_breakdown: countFindings(store, { needsAttention: true }),
    edge: edge ? { url: edge.url, problem: null } : null,
    outbox: { ...outboxDepth(store), ...NOTHING_SENT },
  };
}

/** Sends the heartbeat, the snapshot and the projection of a cycle that is saved, and returns it as it ended. */
export async function publish(runner: Runner, link: Link | undefined, collected: Cycle): Promise<Cycle> {
  let cycle = collected;
  if (link) {
    const told = heartbeatOf(runner, cycle);
    await link.attempt((edge) => edge.heartbeat(told));
    const snapshot = parcelOf(runner, cycle.sequence, snapshotOf(runner, amended(runner, link, cycle)));
    const delivery = await deliver(runner, link, { sequence: cycle.sequence, snapshot });
    cycle = await correctHeartbeat(runner, link, { cycle: amended(runner, link, cycle, delivery), told });
    saveCycle(runner.store, cycle);
  }
  const control = ownCoordinator(runner);
  await control.heartbeat(heartbeatOf(runner, cycle));
  await control.snapshot(snapshotOf(runner, cycle));
  return cycle;
}

/** Sends what has changed or is left over since the cycle, with a heartbeat if there was any. */
export async function catchUp(runner: Runner, link: Link, cycle: Cycle): Promise<Cycle> {
  const delivery = await deliver(runner, link, { sequence: cycle.sequence });
  const after = amended(runner, link, cycle, delivery);
  return delivery.sent + delivery.refused > 0 ? correctHeartbeat(runner, link, { cycle: after }) : after;
}

/** So that the edge does not show, until the next cycle, a backlog that has just drained. */
async function correctHeartbeat(
  runner: Runner,
  link: Link,
  { cycle, told }: { cycle: Cycle; told?: Heartbeat },
): Promise<Cycle> {
  const heartbeat = heartbeatOf(runner, cycle);
  const reachable = !link.problem || cycle.outbox.sent > 0;
  if (reachable && !Bun.deepEquals({ ...heartbeat, sent_at: told?.sent_at }, told))
    await link.attempt((edge) => edge.heartbeat(heartbeat));
  return amended(runner, link, cycle);
}

/** The cycle, with what has happened on the link since. */
export function amended(
  { store }: Runner,
  link: Link,
  cycle: Cycle,
  delivery: Delivery = { ...NOTHING_SENT, full: cycle.outbox.full },
): Cycle {
  const sent = cycle.outbox.sent + delivery.sent;
  const refused = cycle.outbox.refused + delivery.refused;
  const impaired = link.problem !== undefined || refused > 0;
  return {
    ...cycle,
    state: impaired && cycle.state === "succeeded" ? "degraded" : cycle.state,
    edge: cycle.edge && { ...cycle.edge, problem: cycle.edge.problem ?? link.problem ?? null },
    outbox: { ...outboxDepth(store), sent, refused, full: delivery.full },
  };
}
