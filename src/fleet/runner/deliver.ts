/** Fills the outbox from the projection, and empties it into the edge. */

import { nextHosted } from "../../projection/mod.ts";
import { pauseFor } from "../../scan/mod.ts";
import type { RunnerContext } from "./context.ts";
import { destinationOf, hostedOptions } from "./destination.ts";
import { type Delivery, listCycles } from "./history.ts";
import { isRefusedForGood, type Link, namesAnothers } from "./link.ts";
import { heartbeatOf, parcelOf } from "./messages.ts";
import { discardEntries, enqueue, type Parcel, recordFailure, waitingParcels } from "./outbox.ts";
import { withoutForeignFindings } from "./salvage.ts";

/** Queues the snapshot and all that changed, and sends as it goes, so that a backlog of any size passes through. */
export async function deliver(
  runner: RunnerContext,
  link: Link,
  { sequence, snapshot }: { sequence: number; snapshot?: Parcel },
): Promise<Delivery> {
  const { store } = runner;
  const delivery = { sent: 0, refused: 0, full: false };
  const pause = pauseFor(runner.signal);
  let blocked = false;

  async function drain(): Promise<void> {
    if (!blocked) blocked = !(await sendWaiting(runner, link, delivery));
  }

  /** A crash leaves either the parcels and the checkpoint after them, or neither. */
  function admit(parcels: Parcel[], advance?: () => void): boolean {
    return store.write(() => {
      const fits = enqueue(store, parcels);
      if (fits) advance?.();
      return fits;
    });
  }

  await drain();
  // One that finds no room stays in the history here, and the next says all that it would have.
  if (snapshot) admit([snapshot]);
  for (;;) {
    await drain();
    await pause();
    const page = nextHosted(store, hostedOptions(destinationOf(runner)));
    if (!page) return delivery;
    const parcels = page.bodies.map((body) => parcelOf(runner, sequence, body));
    if (!admit(parcels, () => page.advance())) return { ...delivery, full: true };
  }
}

/** In order. False if it had to stop at one that may get through later. */
async function sendWaiting(runner: RunnerContext, link: Link, delivery: Delivery): Promise<boolean> {
  const { store, warn } = runner;
  for (const { id, kind, sequence, key, body } of waitingParcels(store)) {
    if (!link.open) return false;
    try {
      await (kind === "sync" ? link.client.sendSync(body, key) : link.client.sendSnapshot(body, key));
    } catch (error) {
      const setAside = isRefusedForGood(error) || (namesAnothers(error) && (await ownsItsAsset(runner, link)));
      const reason = setAside ? link.explain(error) : link.fail(error);
      const rest = setAside && namesAnothers(error) ? withoutForeignFindings(body, error) : undefined;
      store.write(() => {
        recordFailure(store, id, { reason, setAside });
        // It is smaller than the entry whose place it takes, so it fits.
        if (rest) enqueue(store, [parcelOf(runner, sequence, rest)]);
      });
      if (!setAside) return false;
      warn(`Set aside entry ${id} of the outbox. ${reason}`);
      delivery.refused++;
      if (rest) return sendWaiting(runner, link, delivery);
      continue;
    }
    discardEntries(store, [{ id }]);
    delivery.sent++;
  }
  return true;
}

/** If it does not, the machine was renamed: every batch would be refused, and all will pass once the edge is told. */
async function ownsItsAsset(runner: RunnerContext, link: Link): Promise<boolean> {
  const [latest] = listCycles(runner.store, 1);
  return (
    latest !== undefined && (await link.attempt((edge) => edge.heartbeat(heartbeatOf(runner, latest)))) !== undefined
  );
}
