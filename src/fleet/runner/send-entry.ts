/** Sends one entry of the outbox, or as much of it as the edge manages in one request. */
import type { SyncBody } from "../../contracts/mod.ts";
import { mayBeTooLarge, readBatchSize, recordAcceptedBatch, splitBody } from "./batch-size.ts";
import type { RunnerContext } from "./context.ts";
import { type EdgeConnection, isForeignRecordError, isPermanentRejection } from "./edge-connection.ts";
import { withoutForeignFindings } from "./foreign-findings.ts";
import { edgeAcceptsHeartbeat } from "./heartbeat.ts";
import { buildPartRequest } from "./messages.ts";
import {
  discardEntries,
  insertEntry,
  type OutboxRequest,
  recordFailure,
  replaceEntry,
  type Waiting,
} from "./outbox.ts";
import { areReceiptsFull, readSentHistory, updateSentHistory, withReceipt } from "./sent-history.ts";

/** After `blocked` the entry is as it was, and may succeed later. */
type Outcome = "sent" | "refused" | "blocked";

interface Attempt {
  entry: Waiting;
  request: OutboxRequest;
  /** What the entry holds besides the request. */
  rest?: OutboxRequest;
}

export function sendEntry(runner: RunnerContext, connection: EdgeConnection, entry: Waiting): Promise<Outcome> {
  return entry.kind === "sync" ? sendSync(runner, connection, entry) : sendSnapshot(runner, connection, entry);
}

async function sendSnapshot(runner: RunnerContext, connection: EdgeConnection, entry: Waiting): Promise<Outcome> {
  try {
    await connection.client.sendSnapshot(entry.body, entry.key);
  } catch (error) {
    return handleFailure(runner, connection, { entry, request: entry, error });
  }
  discardEntries(runner.store, [entry]);
  return "sent";
}

/** Halves the batch until it is accepted, down to one record. Nothing is stored of the sizes that failed. */
async function sendSync(runner: RunnerContext, connection: EdgeConnection, entry: Waiting): Promise<Outcome> {
  const { store } = runner;
  const isEdgeUp = (): Promise<boolean> => edgeAcceptsHeartbeat(runner, connection);
  if (areReceiptsFull(readSentHistory(store).receipts) && !(await isEdgeUp())) return "blocked";
  const body: SyncBody = JSON.parse(entry.body);
  let limit = readBatchSize(store).records;
  for (let isFirstTry = true; ; isFirstTry = false) {
    const { first, count, rest: others } = splitBody(body, limit);
    const rest = others && buildPartRequest(entry, others);
    const request = rest ? buildPartRequest(entry, first) : entry;
    try {
      await connection.client.sendSync(request.body, request.key);
    } catch (error) {
      runner.signal.throwIfAborted();
      const shouldHalve = count > 1 && mayBeTooLarge(error) && (!isFirstTry || (await isEdgeUp()));
      if (!shouldHalve) return handleFailure(runner, connection, { entry, request, rest, error });
      limit = Math.ceil(count / 2);
      continue;
    }
    store.write(() => {
      if (rest) replaceEntry(store, entry.id, rest);
      else discardEntries(store, [entry]);
      recordAcceptedBatch(store, { count, limit });
      updateSentHistory(store, { receipts: withReceipt(readSentHistory(store).receipts, request.key) });
    });
    return "sent";
  }
}

async function handleFailure(
  runner: RunnerContext,
  connection: EdgeConnection,
  { entry, request, rest, error }: Attempt & { error: unknown },
): Promise<Outcome> {
  const { store } = runner;
  // If the edge rejects the heartbeat too, the machine was renamed and no longer owns its asset. Then nothing should be
  // set aside: every batch is rejected for now, and all will be accepted once an operator renames it on the edge.
  const setAside =
    isPermanentRejection(error) || (isForeignRecordError(error) && (await edgeAcceptsHeartbeat(runner, connection)));
  if (!setAside) {
    recordFailure(store, entry.id, { reason: connection.recordFailure(error), setAside });
    return "blocked";
  }
  const reason = connection.describeError(error);
  const own = isForeignRecordError(error) ? withoutForeignFindings(request.body, error) : undefined;
  const id = store.write(() => {
    if (rest) replaceEntry(store, entry.id, rest);
    const refused = rest ? insertEntry(store, request) : entry.id;
    recordFailure(store, refused, { reason, setAside });
    if (own) insertEntry(store, buildPartRequest(request, own));
    return refused;
  });
  runner.warn(`Set aside entry ${id} of the outbox. ${reason}`);
  return "refused";
}
