import { hostname } from "node:os";
import { formatTime } from "../../base/mod.ts";
import { MAX_REPORT_ITEMS, type PeriodReport } from "../../contracts/mod.ts";
import { withSnapshot } from "../../findings/activity/mod.ts";
import { collectGarbageIfLarge } from "../../scan/mod.ts";
import { readReach, rollUpActivity } from "../activity.ts";
import { listAgents } from "../agents.ts";
import type { App } from "../app.ts";
import { gatherActivity } from "./figures/activity.ts";
import { gatherAgents } from "./figures/agents.ts";
import { gatherFindings } from "./figures/findings.ts";
import { gatherGaps } from "./figures/gaps.ts";
import { gatherGuard, readGuardStates } from "./figures/guard.ts";
import { gatherSecrets } from "./figures/secrets.ts";
import { gatherServers } from "./figures/servers.ts";
import type { Period } from "./period.ts";

function gatherNames(app: App, rollup: "hosts" | "packages", period: Period): PeriodReport["hosts"] {
  const { total } = rollUpActivity(app, rollup, { ...period, limit: 1 });
  const { items, total_new } = rollUpActivity(app, rollup, { ...period, onlyNew: true, limit: MAX_REPORT_ITEMS });
  return { total, total_new, new: items };
}

/** The period's figures, from one snapshot of the store. It changes nothing. */
export async function gatherReport(app: App, period: Period, now = Date.now()): Promise<PeriodReport> {
  const { store, config } = app;
  const { agents } = await listAgents(app);
  const guards = await readGuardStates(config, agents);
  // In a server, earlier reports' garbage would otherwise add to this one's peak.
  collectGarbageIfLarge();
  return withSnapshot(store, config.home, (snapshot) => {
    const reach = readReach(app);
    const { activity, byRuntime } = gatherActivity(snapshot, period, { reach, now });
    const figures = {
      generated_at: formatTime(now),
      machine: config.setting("SECOPS_RUNNER_NAME")?.trim() || hostname(),
      since: formatTime(period.since),
      until: formatTime(period.until ?? now),
      reach,
      agents: gatherAgents(agents, period, { byRuntime, guards }),
      activity,
      findings: gatherFindings(store, period),
      guard: gatherGuard(app, snapshot, period),
      secrets: gatherSecrets(store, period),
      hosts: gatherNames(app, "hosts", period),
      packages: gatherNames(app, "packages", period),
      servers: gatherServers(store, period, agents),
    };
    return { ...figures, not_covered: gatherGaps(app, figures, { agents, guards }) };
  });
}
