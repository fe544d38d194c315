/** New alerts, one line each or as a digest. */
import { hostname } from "node:os";
import type { Store } from "../../db/mod.ts";
import type { Severity } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { createScrubber, scrubTo } from "../response/model/mod.ts";
import type { Channel } from "./drain.ts";
import { destinationId } from "./record.ts";
import { BURST, type Notice, notify, webhookOf } from "./webhook/mod.ts";

const NAMED_IN_DIGEST = 3;

/** An alert whose finding was closed or dismissed while it waited is no news. */
const WAITING = `FROM alerts a JOIN findings f ON f.id = a.finding_id
  WHERE a.revision > ? AND f.status != 'closed' AND f.disposition IN ('unreviewed', 'true_positive')`;
const TOTALS = `SELECT count(*) AS total, count(*) FILTER (WHERE a.severity = 'CRITICAL') AS critical,
  (SELECT coalesce(max(revision), 0) FROM alerts) AS revision ${WAITING}`;
const ALERTS = `SELECT f.id, a.severity, a.title, a.revision ${WAITING}`;
const OLDEST = `${ALERTS} ORDER BY a.revision LIMIT 1`;
const WORST = `${ALERTS} ORDER BY a.severity = 'CRITICAL' DESC, f.last_seen DESC, a.id DESC LIMIT ${NAMED_IN_DIGEST}`;

type Totals = Record<"total" | "critical" | "revision", number>;

interface Alert {
  /** Its finding's. */
  id: string;
  severity: Severity;
  title: string;
  revision: number;
}

/** Undefined when no webhook is configured. */
export function notifyChannel(store: Store, config: Config): Channel | undefined {
  const webhook = webhookOf(config.setting);
  if (!webhook) return undefined;
  const scrub = createScrubber(config);
  const host = hostname();
  const totalsAfter = (revision: number): Totals => store.sqlite.query(TOTALS).get(revision) as Totals;
  const alertsAfter = (revision: number, sql: string): Alert[] =>
    store.sqlite.query<Alert, [number]>(sql).all(revision);

  function single({ id, severity, title }: Alert): Notice {
    const text = `secops on ${host}: ${severity} ${id} ${scrubTo(scrub, title, 300)}`;
    return { type: "alert", severity, text, fields: { host, finding: id } };
  }

  function digest({ total, critical }: Totals, worst: Alert[]): Notice {
    const named = worst.map(({ id, title }) => `${id} ${scrubTo(scrub, title, 100)}`);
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
    countPending: (checkpoint) => totalsAfter(checkpoint).total,
    next: (checkpoint) =>
      store.read(() => {
        const after = checkpoint ?? 0;
        const totals = totalsAfter(after);
        const { revision } = totals;
        const [oldest] = alertsAfter(after, OLDEST);
        if (!oldest) return checkpoint === null || revision > checkpoint ? { revision } : undefined;
        // All that a new webhook finds waiting is history.
        const isFlood = totals.total > (checkpoint === null ? 1 : BURST);
        const notice = isFlood ? digest(totals, alertsAfter(after, WORST)) : single(oldest);
        return { revision: isFlood ? revision : oldest.revision, send: (options) => notify(webhook, notice, options) };
      }),
  };
}
