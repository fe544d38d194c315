/** The webhook's queue: new alerts, sent one by one or, when there are many, as a digest. */
import { hostname } from "node:os";
import { and, asc, count, desc, eq, gt, inArray, max, ne, type SQL, sql } from "drizzle-orm";
import { type Store, tables } from "../../db/mod.ts";
import type { Severity } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { createScrubber, scrubAndShorten } from "../base/settings/mod.ts";
import type { Channel } from "./deliver-to-channel.ts";
import { destinationId } from "./destinations.ts";
import {
  MAX_SEPARATE_NOTIFICATIONS,
  readWebhookSettings,
  sendNotification,
  type WebhookNotification,
} from "./webhook/mod.ts";

const MAX_NAMED_IN_DIGEST = 3;

const { alerts, findings } = tables;
const IS_CRITICAL = eq(alerts.severity, "CRITICAL");
const OLDEST_FIRST = [asc(alerts.revision)];
const WORST_FIRST = [desc(IS_CRITICAL), desc(findings.lastSeen), desc(alerts.id)];

type Totals = Record<"total" | "critical", number>;

interface Alert {
  /** The ID of the alert's finding. */
  id: string;
  severity: Severity;
  title: string;
  revision: number;
}

/** An alert is no longer worth sending if its finding was closed or dismissed in the meantime. */
function isWaiting(checkpoint: number): SQL | undefined {
  return and(
    gt(alerts.revision, checkpoint),
    ne(findings.status, "closed"),
    inArray(findings.disposition, ["unreviewed", "true_positive"]),
  );
}

function countWaiting({ db }: Store, checkpoint: number): Totals {
  const totals = db
    .select({ total: count(), critical: sql<number>`count(*) FILTER (WHERE ${IS_CRITICAL})` })
    .from(alerts)
    .innerJoin(findings, eq(findings.id, alerts.findingId))
    .where(isWaiting(checkpoint))
    .get();
  return totals ?? { total: 0, critical: 0 };
}

function listWaiting({ db }: Store, checkpoint: number, { order, limit }: { order: SQL[]; limit: number }): Alert[] {
  return db
    .select({ id: findings.id, severity: alerts.severity, title: alerts.title, revision: alerts.revision })
    .from(alerts)
    .innerJoin(findings, eq(findings.id, alerts.findingId))
    .where(isWaiting(checkpoint))
    .orderBy(...order)
    .limit(limit)
    .all();
}

function latestAlertRevision({ db }: Store): number {
  const latest = db
    .select({ revision: max(alerts.revision) })
    .from(alerts)
    .get();
  return latest?.revision ?? 0;
}

/** Undefined when no webhook is configured. */
export function openNotificationChannel(store: Store, config: Config): Channel | undefined {
  const webhook = readWebhookSettings(config.setting);
  if (!webhook) return undefined;
  const scrub = createScrubber(config);
  const host = hostname();

  function toAlertNotification({ id, severity, title }: Alert): WebhookNotification {
    const text = `secops on ${host}: ${severity} ${id} ${scrubAndShorten(scrub, title, 300)}`;
    return { type: "alert", severity, text, fields: { host, finding: id } };
  }

  function toDigest({ total, critical }: Totals, worst: Alert[]): WebhookNotification {
    const named = worst.map(({ id, title }) => `${id} ${scrubAndShorten(scrub, title, 100)}`);
    if (total > worst.length) named.push(`and ${total - worst.length} more`);
    return {
      type: "digest",
      severity: critical > 0 ? "CRITICAL" : "HIGH",
      text: `secops on ${host}: ${total} alerts, ${critical} critical. ${named.join("; ")}. See: secops findings list`,
      fields: { host, total, critical, findings: worst.map(({ id }) => id) },
    };
  }

  return {
    name: "notify",
    id: destinationId(store, ["notify", webhook.url.href]),
    countPending: (checkpoint) => countWaiting(store, checkpoint).total,
    next: (checkpoint) =>
      store.read(() => {
        const after = checkpoint ?? 0;
        const totals = countWaiting(store, after);
        const revision = latestAlertRevision(store);
        const [oldest] = listWaiting(store, after, { order: OLDEST_FIRST, limit: 1 });
        if (!oldest) return checkpoint === null || revision > checkpoint ? { revision } : undefined;
        // For a new webhook, the waiting alerts are old ones, so even two are sent as a digest.
        const isDigest = totals.total > (checkpoint === null ? 1 : MAX_SEPARATE_NOTIFICATIONS);
        const notification = isDigest
          ? toDigest(totals, listWaiting(store, after, { order: WORST_FIRST, limit: MAX_NAMED_IN_DIGEST }))
          : toAlertNotification(oldest);
        return {
          revision: isDigest ? revision : oldest.revision,
          send: (options) => sendNotification(webhook, notification, options),
        };
      }),
  };
}
