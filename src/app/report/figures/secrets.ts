import type { Store } from "../../../../db/mod.ts";
import { MAX_REPORT_ITEMS, type PeriodReport } from "../../../contracts/mod.ts";
import { countSecretsSeen, listSecrets } from "../../../findings/secrets/mod.ts";
import type { Period } from "../period.ts";

/** A key that was exposed before the period and is still open is still to be rotated. */
export function gatherSecrets(store: Store, period: Period): PeriodReport["secrets"] {
  const until = period.until === undefined ? undefined : period.until - 1;
  const { items } = listSecrets(
    store,
    { state: "open", until },
    { limit: MAX_REPORT_ITEMS, after: undefined, number: 0 },
  );
  return {
    to_rotate: countSecretsSeen(store, { until }).open,
    in_period: countSecretsSeen(store, { since: period.since, until }),
    items: items.map(({ sessions, marked_at, times_seen, ...secret }) => secret),
  };
}
