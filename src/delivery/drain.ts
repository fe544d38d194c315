/** Sends what a destination has not had, oldest first. The store is the queue, so there is nothing to lose. */
import { setImmediate, setTimeout } from "node:timers/promises";
import { lockBeside, type Store } from "../../db/mod.ts";
import { isWaiting, type Outcome, type PostOptions } from "../base/http/mod.ts";
import { formatTime } from "../base/mod.ts";
import { readProgress, saveFailure, saveProgress } from "./record.ts";

const TIMEOUT_MS = 10_000;
/** Before the second and the third try of one message. */
const PAUSES_MS = [200, 600];
/** A longer `Retry-After` is left to a later run. */
const LONGEST_PAUSE_MS = 3000;
const HEALTHY = { failures: 0, problem: null, retryAt: null };

export interface Parcel {
  /** The checkpoint once it is settled. */
  revision: number;
  /** Absent when there is nothing to tell up to that revision. */
  send?(options: PostOptions): Promise<Outcome>;
  /** Runs in the transaction that moves the checkpoint. */
  settle?(refusal: string | null): void;
}

export interface Channel {
  name: "siem" | "notify";
  /** The destination's. */
  id: string;
  /** What comes after a checkpoint. */
  next(checkpoint: number | null): Parcel | undefined;
  countPending(checkpoint: number): number;
  /** Runs first, under the channel's lock. */
  prepare?(): void;
}

export interface DrainOptions {
  /** Try at once, whatever the backoff. */
  force?: boolean;
  /** No request starts after this long. One that is under way may end, since cutting it off could double it. */
  budgetMs?: number;
  /** For one request. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** Another process is delivering to the same channel, and has to end first. */
  onWait?(): void;
}

export interface Standing {
  pending: number;
  last_delivery: string | null;
  /** Why the last try failed, if it did. */
  problem: string | null;
  retry_at: string | null;
}

export interface Drained extends Standing {
  sent: number;
  /** Set aside by this run. */
  refused: number;
}

export function standingOf(store: Store, channel: Channel): Standing {
  const { checkpoint, deliveredAt, problem, retryAt } = readProgress(store, channel.id);
  return {
    pending: channel.countPending(checkpoint ?? 0),
    last_delivery: deliveredAt === null ? null : formatTime(deliveredAt),
    problem,
    retry_at: retryAt === null ? null : formatTime(retryAt),
  };
}

export async function drain(store: Store, channel: Channel, options: DrainOptions = {}): Promise<Drained> {
  const { force = false, budgetMs, timeoutMs = TIMEOUT_MS, signal, onWait = () => {} } = options;
  const { id } = channel;
  const limits = [signal, budgetMs === undefined ? undefined : AbortSignal.timeout(budgetMs)];
  const over = AbortSignal.any(limits.filter((limit) => limit !== undefined));
  const counts = { sent: 0, refused: 0 };
  try {
    using _lock = await lockBeside(store, channel.name, onWait, over);
    channel.prepare?.();
    const due = force || !isWaiting(readProgress(store, id).retryAt ?? 0, Date.now());
    while (due && !over.aborted) {
      const parcel = channel.next(readProgress(store, id).checkpoint);
      if (!parcel) break;
      const { send, revision: checkpoint } = parcel;
      const outcome = send && (await persist(() => send({ timeoutMs, signal }), over));
      if (outcome?.kind === "failed") {
        saveFailure(store, id, outcome);
        break;
      }
      const accepted = outcome?.kind === "accepted";
      store.write(() => {
        parcel.settle?.(outcome?.kind === "refused" ? outcome.reason : null);
        saveProgress(store, id, { checkpoint, ...HEALTHY, ...(accepted && { deliveredAt: Date.now() }) });
      });
      if (outcome) counts[accepted ? "sent" : "refused"]++;
      else await setImmediate();
    }
  } catch (error) {
    if (!over.aborted || (error !== over.reason && error !== signal?.reason)) throw error;
  }
  return { ...counts, ...standingOf(store, channel) };
}

async function persist(send: () => Promise<Outcome>, over: AbortSignal): Promise<Outcome> {
  let outcome = await send();
  for (const pause of PAUSES_MS) {
    if (outcome.kind !== "failed" || !outcome.passing || outcome.askedMs > LONGEST_PAUSE_MS) break;
    await setTimeout(Math.max(pause, outcome.askedMs), undefined, { signal: over }).catch(() => undefined);
    if (over.aborted) break;
    outcome = await send();
  }
  return outcome;
}
