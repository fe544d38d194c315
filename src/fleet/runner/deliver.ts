/** Fills the outbox from the projection, and sends its entries to the edge. */

import { nextHostedPage } from "../../projection/mod.ts";
import { createAbortablePause } from "../../scan/mod.ts";
import type { RunnerContext } from "./context.ts";
import { currentDestination, toHostedOptions } from "./destination.ts";
import { type EdgeConnection, isForeignRecordError, isPermanentRejection } from "./edge-connection.ts";
import { withoutForeignFindings } from "./foreign-findings.ts";
import { type DeliveryResult, listCycles } from "./history.ts";
import { buildHeartbeat, buildOutboxRequest } from "./messages.ts";
import { discardEntries, enqueue, type OutboxRequest, recordFailure, waitingRequests } from "./outbox.ts";

/** Queues the snapshot and all changes. It sends as it goes, so a backlog larger than the outbox gets through too. */
export async function deliverOutbox(
  runner: RunnerContext,
  connection: EdgeConnection,
  { sequence, snapshot }: { sequence: number; snapshot?: OutboxRequest },
): Promise<DeliveryResult> {
  const { store } = runner;
  const delivery = { sent: 0, refused: 0, full: false };
  const pause = createAbortablePause(runner.signal);
  let blocked = false;

  async function drain(): Promise<void> {
    if (!blocked) blocked = !(await sendWaiting(runner, connection, delivery));
  }

  /** One transaction, so that a crash leaves both the requests and the checkpoint after them, or neither. */
  function enqueueAndAdvance(requests: OutboxRequest[], advance?: () => void): boolean {
    return store.write(() => {
      const fits = enqueue(store, requests);
      if (fits) advance?.();
      return fits;
    });
  }

  await drain();
  // A snapshot that does not fit is not sent. It stays in the local history, and the next one supersedes it.
  if (snapshot) enqueueAndAdvance([snapshot]);
  for (;;) {
    await drain();
    await pause();
    const page = nextHostedPage(store, toHostedOptions(currentDestination(runner)));
    if (!page) return delivery;
    const requests = page.bodies.map((body) => buildOutboxRequest(runner, sequence, body));
    if (!enqueueAndAdvance(requests, () => page.advance())) return { ...delivery, full: true };
  }
}

/** Sends the waiting entries in order. Returns false if it had to stop at one that may succeed later. */
async function sendWaiting(
  runner: RunnerContext,
  connection: EdgeConnection,
  delivery: DeliveryResult,
): Promise<boolean> {
  const { store, warn } = runner;
  for (const { id, kind, sequence, key, body } of waitingRequests(store)) {
    if (!connection.isOpen) return false;
    try {
      await (kind === "sync" ? connection.client.sendSync(body, key) : connection.client.sendSnapshot(body, key));
    } catch (error) {
      const setAside =
        isPermanentRejection(error) ||
        (isForeignRecordError(error) && (await edgeAcceptsHeartbeat(runner, connection)));
      const reason = setAside ? connection.describeError(error) : connection.recordFailure(error);
      const rest = setAside && isForeignRecordError(error) ? withoutForeignFindings(body, error) : undefined;
      store.write(() => {
        recordFailure(store, id, { reason, setAside });
        // It is smaller than the entry whose place it takes, so it fits.
        if (rest) enqueue(store, [buildOutboxRequest(runner, sequence, rest)]);
      });
      if (!setAside) return false;
      warn(`Set aside entry ${id} of the outbox. ${reason}`);
      delivery.refused++;
      if (rest) return sendWaiting(runner, connection, delivery);
      continue;
    }
    discardEntries(store, [{ id }]);
    delivery.sent++;
  }
  return true;
}

/**
 * If the edge rejects the heartbeat too, the machine was renamed and no longer owns its asset. Then nothing should be
 * set aside: every batch is rejected for now, and all will be accepted once an operator renames it on the edge.
 */
async function edgeAcceptsHeartbeat(runner: RunnerContext, connection: EdgeConnection): Promise<boolean> {
  const [latest] = listCycles(runner.store, 1);
  return (
    latest !== undefined &&
    (await connection.tryRequest((edge) => edge.heartbeat(buildHeartbeat(runner, latest)))) !== undefined
  );
}
