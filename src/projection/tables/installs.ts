import { formatTime } from "../../base/mod.ts";
import type { Install } from "../../supply-chain/mod.ts";
import { addPackage } from "../packages.ts";
import { assetId, type BatchDraft, claimTimes, toSummary } from "../records.ts";

const UNCERTAIN_CONFIDENCE = 0.5;

function isCertain({ outcome, maybeLocal }: Install): boolean {
  return outcome === "succeeded" && !maybeLocal;
}

/** Adds one relationship for each package, with the confidence of the session's most certain attempt to install it. */
export function addInstalls(draft: BatchDraft, run: { id: string; observedAt: string }, installs: Install[]): void {
  const { records } = draft;
  for (const [to, attempts] of Map.groupBy(installs, ({ package: { id, version } }) => version ?? id)) {
    const link = { type: "RUN_INSTALLED_PACKAGE", from: run.id, to };
    const ran = attempts.filter(({ outcome }) => outcome !== "denied");
    // A failed call counts: in `npm install x && npm test` it may be the tests that failed.
    const best = ran.find(isCertain) ?? ran.find(({ maybeLocal }) => !maybeLocal) ?? ran[0];
    if (!best) {
      // Every attempt was denied, but the install may have been projected while a call was still waiting for its
      // result.
      records.withdrawals.push({ ...link, observed_at: run.observedAt });
      continue;
    }
    const moments = ran.map(({ time }) => time).sort((a, b) => a - b);
    const times = claimTimes(run.observedAt, moments[0] ?? best.time, moments.at(-1));
    addPackage(records, best.package, times);
    records.relationships.push({
      ...link,
      confidence: isCertain(best) ? 1 : UNCERTAIN_CONFIDENCE,
      properties: { outcome: best.outcome, ...(best.maybeLocal && { maybe_local: true }) },
      ...times,
    });
    if (!isCertain(best)) continue;
    const event = {
      id: run.id,
      type: "package.installed",
      time: formatTime(best.time),
      summary: toSummary(`Installed ${to}`),
      hosted: { properties: { package: to } },
    };
    for (const entity_id of [run.id, assetId(draft), to])
      records.events.push({ ...event, entity_id, properties: { session: run.id } });
  }
}
