/** The findings that a collector has not had, or that have changed since. */
import { hostname } from "node:os";
import { and, eq, isNotNull } from "drizzle-orm";
import { type Store, tables } from "../../../db/mod.ts";
import { type Outcome, outcomeOfError, type PostOptions, post } from "../../base/http/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import type { Finding } from "../../contracts/mod.ts";
import { createScrubber } from "../../response/model/mod.ts";
import type { Channel, Parcel } from "../drain.ts";
import { destinationId, readProgress, saveProgress } from "../record.ts";
import { collectorOf, outcomeOf, type SiemFormat } from "./collector.ts";
import { boundedFinding, briefFinding, digestOf, envelopeOf } from "./envelope.ts";

const { deliveries } = tables;

const MAX_REQUEST_BYTES = 256 * 1024;
const MAX_REPLY_BYTES = 64 * 1024;
/** How many findings that have not changed are passed over in one step. */
const PAGE = 100;

const REVISED = `SELECT f.id, f.revision, d.digest, d.delivered_at FROM findings f
  LEFT JOIN deliveries d ON d.destination = ?1 AND d.finding_id = f.id WHERE f.revision > ?2 ORDER BY f.revision LIMIT ?3`;
const COUNTS = `SELECT count(delivered_at) AS delivered, count(refusal) AS set_aside FROM deliveries WHERE destination = ?`;
const FIRST_REFUSED = `SELECT min(revision) AS revision FROM deliveries JOIN findings ON id = finding_id
  WHERE destination = ? AND refusal IS NOT NULL`;

interface Revised {
  id: string;
  revision: number;
  digest: string | null;
  delivered_at: number | null;
}

export interface SiemChannel extends Channel {
  /** Of the collector's URL, all that may be shown. */
  origin: string;
  format: SiemFormat;
  /** The counts, and the first 100 that are set aside. */
  tally(): { delivered: number; set_aside: number; refusals: { id: string; reason: string | null }[] };
}

/** Undefined when no collector is configured. With `retry`, what is set aside is offered again. */
export function siemChannel(
  store: Store,
  config: Config,
  options: { format?: SiemFormat; retry?: boolean } = {},
): SiemChannel | undefined {
  const collector = collectorOf(config, options.format);
  if (!collector) return undefined;
  const { url, token, format } = collector;
  const { db, sqlite } = store;
  const destination = destinationId(store, ["siem", url.href, format]);
  const isRefused = and(eq(deliveries.destination, destination), isNotNull(deliveries.refusal));
  const [scrub, host] = [createScrubber(config), hostname()];
  const revised = sqlite.query<Revised, [string, number, number]>(REVISED);

  async function send(finding: Finding, known: boolean, limits: PostOptions): Promise<Outcome> {
    const request = { ...limits, headers: { authorization: `Splunk ${token}` }, maxReplyBytes: MAX_REPLY_BYTES };
    const bodyOf = (shown: Finding): string => envelopeOf(shown, { format, host, known, scrub });
    const whole = bodyOf(finding);
    let reply = Buffer.byteLength(whole) > MAX_REQUEST_BYTES ? undefined : await post(url, whole, request);
    if (!reply || reply.status === 413) reply = await post(url, bodyOf(briefFinding(finding)), request);
    return outcomeOf(reply, (text) => scrub(text.replaceAll(token, "…")));
  }

  function next(checkpoint: number | null): Parcel | undefined {
    let passed: Parcel | undefined;
    for (const row of revised.all(destination, checkpoint ?? 0, PAGE)) {
      const finding = boundedFinding(store, row.id);
      const digest = digestOf(finding);
      passed = { revision: row.revision };
      if (digest === row.digest) continue;
      return {
        ...passed,
        send: (limits) => send(finding, row.delivered_at !== null, limits).catch(outcomeOfError),
        settle(refusal) {
          const set = { digest, refusal, deliveredAt: refusal ? row.delivered_at : Date.now() };
          db.insert(deliveries)
            .values({ destination, findingId: row.id, ...set })
            .onConflictDoUpdate({ target: [deliveries.destination, deliveries.findingId], set })
            .run();
        },
      };
    }
    return passed;
  }

  function requeue(): void {
    const { revision } = sqlite.query(FIRST_REFUSED).get(destination) as { revision: number | null };
    if (revision === null) return;
    db.update(deliveries).set({ digest: null, refusal: null }).where(isRefused).run();
    const checkpoint = Math.min(revision - 1, readProgress(store, destination).checkpoint ?? 0);
    saveProgress(store, destination, { checkpoint });
  }

  return {
    name: "siem",
    id: destination,
    origin: url.origin,
    format,
    prepare: options.retry ? () => store.write(requeue) : undefined,
    next: (checkpoint) => store.read(() => next(checkpoint)),
    countPending: (checkpoint) =>
      revised
        .all(destination, checkpoint, -1)
        .filter(({ id, digest }) => digest === null || digest !== digestOf(boundedFinding(store, id))).length,
    tally: () => ({
      ...(sqlite.query(COUNTS).get(destination) as { delivered: number; set_aside: number }),
      refusals: db
        .select({ id: deliveries.findingId, reason: deliveries.refusal })
        .from(deliveries)
        .where(isRefused)
        .limit(PAGE)
        .all(),
    }),
  };
}
