/** The SIEM's queue: the findings that the collector has not received, or that have changed since it did. */
import { hostname } from "node:os";
import { and, count, eq, gt, isNotNull, min, sql } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { classifyError, type PostOptions, post, type SendOutcome } from "../../base/http/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { createScrubber } from "../../base/settings/mod.ts";
import type { Finding } from "../../contracts/mod.ts";
import type { Channel, QueuedMessage } from "../deliver-to-channel.ts";
import { destinationId, readProgress, saveProgress } from "../destinations.ts";
import { parseCollectorReply, readCollectorSettings, type SiemFormat } from "./collector.ts";
import { findingDigest, readBoundedFinding, toEnvelope, withoutDetails } from "./envelope.ts";

const { deliveries, findings } = tables;

const MAX_REQUEST_BYTES = 256 * 1024;
const MAX_REPLY_BYTES = 64 * 1024;
/** The most unchanged findings that one step skips. */
const BATCH_SIZE = 100;
const NO_LIMIT = -1;
const MAX_LISTED_REFUSALS = 100;

export interface SiemTotals {
  delivered: number;
  /** How many findings the collector refused. */
  set_aside: number;
  refusals: { id: string; reason: string | null }[];
  /** Present when `refusals` does not list them all. */
  truncated?: true;
}

export interface SiemChannel extends Channel {
  /** The origin of the collector's URL. The rest may be secret, and is never shown. */
  origin: string;
  format: SiemFormat;
  readTotals(): SiemTotals;
}

/** Undefined when no collector is configured. With `retry`, findings that it refused earlier are sent again. */
export function openSiemChannel(
  store: Store,
  config: Config,
  options: { format?: SiemFormat; retry?: boolean } = {},
): SiemChannel | undefined {
  const collector = readCollectorSettings(config, options.format);
  if (!collector) return undefined;
  const { url, token, format } = collector;
  const { db } = store;
  const destination = destinationId(store, ["siem", url.href, format]);
  const isRefused = and(eq(deliveries.destination, destination), isNotNull(deliveries.refusal));
  const [scrub, host] = [createScrubber(config), hostname()];
  const changedFindings = db
    .select({
      id: findings.id,
      revision: findings.revision,
      digest: deliveries.digest,
      deliveredAt: deliveries.deliveredAt,
    })
    .from(findings)
    .leftJoin(deliveries, and(eq(deliveries.destination, destination), eq(deliveries.findingId, findings.id)))
    .where(gt(findings.revision, sql.placeholder("checkpoint")))
    .orderBy(findings.revision)
    .limit(sql.placeholder("limit"))
    .prepare();

  async function send(finding: Finding, known: boolean, postOptions: PostOptions): Promise<SendOutcome> {
    const request = {
      ...postOptions,
      headers: { authorization: `Splunk ${token}` },
      maxResponseBytes: MAX_REPLY_BYTES,
    };
    const toBody = (content: Finding): string => toEnvelope(content, { format, host, known, scrub });
    const fullBody = toBody(finding);
    let reply = Buffer.byteLength(fullBody) > MAX_REQUEST_BYTES ? undefined : await post(url, fullBody, request);
    if (!reply || reply.status === 413) reply = await post(url, toBody(withoutDetails(finding)), request);
    return parseCollectorReply(reply, (text) => scrub(text.replaceAll(token, "…")));
  }

  function next(checkpoint: number | null): QueuedMessage | undefined {
    let skipped: QueuedMessage | undefined;
    for (const row of changedFindings.all({ checkpoint: checkpoint ?? 0, limit: BATCH_SIZE })) {
      const finding = readBoundedFinding(store, row.id);
      const digest = findingDigest(finding);
      skipped = { revision: row.revision };
      if (digest === row.digest) continue;
      return {
        ...skipped,
        send: (postOptions) => send(finding, row.deliveredAt !== null, postOptions).catch(classifyError),
        recordOutcome(refusal) {
          const set = { digest, refusal, deliveredAt: refusal ? row.deliveredAt : Date.now() };
          db.insert(deliveries)
            .values({ destination, findingId: row.id, ...set })
            .onConflictDoUpdate({ target: [deliveries.destination, deliveries.findingId], set })
            .run();
        },
      };
    }
    return skipped;
  }

  function requeueRefused(): void {
    const firstRefused = db
      .select({ revision: min(findings.revision) })
      .from(deliveries)
      .innerJoin(findings, eq(findings.id, deliveries.findingId))
      .where(isRefused)
      .get();
    const revision = firstRefused?.revision ?? null;
    if (revision === null) return;
    db.update(deliveries).set({ digest: null, refusal: null }).where(isRefused).run();
    const checkpoint = Math.min(revision - 1, readProgress(store, destination).checkpoint ?? 0);
    saveProgress(store, destination, { checkpoint });
  }

  function readTotals(): SiemTotals {
    const { delivered = 0, set_aside = 0 } =
      db
        .select({ delivered: count(deliveries.deliveredAt), set_aside: count(deliveries.refusal) })
        .from(deliveries)
        .where(eq(deliveries.destination, destination))
        .get() ?? {};
    const refusals = db
      .select({ id: deliveries.findingId, reason: deliveries.refusal })
      .from(deliveries)
      .where(isRefused)
      .limit(MAX_LISTED_REFUSALS)
      .all();
    return { delivered, set_aside, refusals, ...(set_aside > refusals.length && { truncated: true }) };
  }

  return {
    name: "siem",
    id: destination,
    origin: url.origin,
    format,
    prepare: options.retry ? () => store.write(requeueRefused) : undefined,
    next: (checkpoint) => store.read(() => next(checkpoint)),
    countPending: (checkpoint) =>
      changedFindings
        .all({ checkpoint, limit: NO_LIMIT })
        .filter(({ id, digest }) => digest === null || digest !== findingDigest(readBoundedFinding(store, id))).length,
    readTotals,
  };
}
