/** Fills the outbox from the projection, and sends its entries to the edge. */

import { nextHostedPage } from "../../projection/mod.ts";
import { createAbortablePause } from "../../scan/mod.ts";
import type { RunnerContext } from "./context.ts";
import { currentDestination, edgeAcceptsServers, toHostedOptions } from "./destination.ts";
import type { EdgeConnection } from "./edge-connection.ts";
import type { DeliveryResult } from "./history.ts";
import { buildOutboxRequest } from "./messages.ts";
import { enqueue, type OutboxRequest, waitingRequests } from "./outbox.ts";
import { sendEntry } from "./send-entry.ts";
import { readSentHistory, updateSentHistory } from "./sent-history.ts";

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
    const page = nextHostedPage(store, {
      ...toHostedOptions(currentDestination(runner)),
      withoutServers: !edgeAcceptsServers(store),
    });
    if (!page) {
      if (!blocked && readSentHistory(store).state === "sending") updateSentHistory(store, { state: "sent" });
      return delivery;
    }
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
  for (;;) {
    const [entry] = waitingRequests(runner.store);
    if (!entry) return true;
    const outcome = connection.isOpen ? await sendEntry(runner, connection, entry) : "blocked";
    if (outcome === "blocked") return false;
    delivery[outcome]++;
  }
}
