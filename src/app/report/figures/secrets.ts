import { MAX_REPORT_ITEMS, type PeriodReport } from "../../../contracts/mod.ts";
import type { App } from "../../app.ts";
import { listExposedSecrets } from "../../secrets.ts";
import type { Period } from "../period.ts";

/** A key that was exposed before the period and is still open is still to be rotated. */
export function gatherSecrets(app: App, { since, until }: Period): PeriodReport["secrets"] {
  const { secrets } = listExposedSecrets(app, { until: until === undefined ? undefined : until - 1 });
  const in_period = { open: 0, rotated: 0, ignored: 0 };
  for (const { state, last_seen } of secrets) if (Date.parse(last_seen) >= since) in_period[state]++;
  const open = secrets.filter(({ state }) => state === "open");
  const items = open.slice(0, MAX_REPORT_ITEMS).map(({ sessions, marked_at, times_seen, ...secret }) => secret);
  return { to_rotate: open.length, in_period, items };
}
