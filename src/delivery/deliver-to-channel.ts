/**
 * A channel is one destination's queue, and this sends it, oldest first. The queue is a checkpoint in the store's own
 * records, so a crash or an outage loses nothing.
 */
import { setImmediate, setTimeout } from "node:timers/promises";
import { acquireLock, type Store } from "../../db/mod.ts";
import { isWaiting, type PostOptions, type SendOutcome } from "../base/http/mod.ts";
import { formatTime } from "../base/mod.ts";
import { readProgress, saveFailure, saveProgress } from "./destinations.ts";

const TIMEOUT_MS = 10_000;
/** The waits before the second and third attempt to send a message. */
const RETRY_DELAYS_MS = [200, 600];
/** If `Retry-After` asks for more than this, the message is left for a later run. */
const MAX_RETRY_DELAY_MS = 3000;
const NO_FAILURE = { failures: 0, problem: null, retryAt: null };

export interface QueuedMessage {
  /** The checkpoint moves to this revision once the message has been accepted or refused. */
  revision: number;
  /** Absent when there is nothing to send up to that revision, and only the checkpoint has to move. */
  send?(options: PostOptions): Promise<SendOutcome>;
  /** Runs in the transaction that moves the checkpoint. `refusal` is the reason, if the message was refused. */
  recordOutcome?(refusal: string | null): void;
}

export interface Channel {
  name: "siem" | "notify";
  /** The ID of its row in `destinations`. */
  id: string;
  /** The first message after a checkpoint. The checkpoint is null for a new destination. */
  next(checkpoint: number | null): QueuedMessage | undefined;
  countPending(checkpoint: number): number;
  /** Runs first, under the channel's lock. */
  prepare?(): void;
}

export interface DeliveryOptions {
  /** Try at once, whatever the backoff. */
  force?: boolean;
  /** No new request starts after this long. One in flight may finish, because aborting it could cause a duplicate. */
  budgetMs?: number;
  /** The timeout of each request. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Called if another process is delivering to the same channel, and has to finish first. */
  onWait?(): void;
}

export interface DeliveryStatus {
  pending: number;
  last_delivery: string | null;
  /** Why the last attempt failed, if it did. */
  problem: string | null;
  retry_at: string | null;
}

export interface DeliveryResult extends DeliveryStatus {
  sent: number;
  /** How many messages the destination refused in this run. They are set aside, and not sent again. */
  refused: number;
}

export function readDeliveryStatus(store: Store, channel: Channel): DeliveryStatus {
  const { checkpoint, deliveredAt, problem, retryAt } = readProgress(store, channel.id);
  return {
    pending: channel.countPending(checkpoint ?? 0),
    last_delivery: deliveredAt === null ? null : formatTime(deliveredAt),
    problem,
    retry_at: retryAt === null ? null : formatTime(retryAt),
  };
}

export async function deliverToChannel(
  store: Store,
  channel: Channel,
  options: DeliveryOptions = {},
): Promise<DeliveryResult> {
  const { force = false, budgetMs, timeoutMs = TIMEOUT_MS, signal, onWait = () => {} } = options;
  const { id } = channel;
  const signals = [signal, budgetMs === undefined ? undefined : AbortSignal.timeout(budgetMs)];
  const stopSignal = AbortSignal.any(signals.filter((source) => source !== undefined));
  const counts = { sent: 0, refused: 0 };
  try {
    using _lock = await acquireLock(store, channel.name, onWait, stopSignal);
    channel.prepare?.();
    const isDue = force || !isWaiting(readProgress(store, id).retryAt ?? 0, Date.now());
    while (isDue && !stopSignal.aborted) {
      const message = channel.next(readProgress(store, id).checkpoint);
      if (!message) break;
      const { send, revision: checkpoint } = message;
      const outcome = send && (await sendWithRetries(() => send({ timeoutMs, signal }), stopSignal));
      if (outcome?.kind === "failed") {
        saveFailure(store, id, outcome);
        break;
      }
      const accepted = outcome?.kind === "accepted";
      store.write(() => {
        message.recordOutcome?.(outcome?.kind === "refused" ? outcome.reason : null);
        saveProgress(store, id, { checkpoint, ...NO_FAILURE, ...(accepted && { deliveredAt: Date.now() }) });
      });
      if (outcome) counts[accepted ? "sent" : "refused"]++;
      else await setImmediate();
    }
  } catch (error) {
    if (!stopSignal.aborted || (error !== stopSignal.reason && error !== signal?.reason)) throw error;
  }
  return { ...counts, ...readDeliveryStatus(store, channel) };
}

async function sendWithRetries(send: () => Promise<SendOutcome>, stopSignal: AbortSignal): Promise<SendOutcome> {
  let outcome = await send();
  for (const delay of RETRY_DELAYS_MS) {
    if (outcome.kind !== "failed" || !outcome.retryable || outcome.retryAfterMs > MAX_RETRY_DELAY_MS) break;
    await setTimeout(Math.max(delay, outcome.retryAfterMs), undefined, { signal: stopSignal }).catch(() => undefined);
    if (stopSignal.aborted) break;
    outcome = await send();
  }
  return outcome;
}
