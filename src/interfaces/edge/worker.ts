import { parseRateLimit, parseTokens } from "../../base/http/mod.ts";
import type { Sql } from "../../base/mod.ts";
import { readWebhookSettings } from "../../delivery/webhook/mod.ts";
import { createControl, parseLeaseSeconds } from "../../fleet/control/mod.ts";
import { checkHosted, createOntology, type Ontology } from "../../ontology/mod.ts";
import { createHttpApp, type HttpAppOptions, sharedRoutes } from "../http/mod.ts";
import { createWorkerAccessLog } from "./access-log.ts";
import { fleetOverviewRoute } from "./finding-overview.ts";
import { fleetFindingsRoute } from "./findings.ts";
import { findLackingRunners } from "./lacking-runners.ts";
import { pruneStatements } from "./prune.ts";
import { notifySilentRunners } from "./silent-runners.ts";

/** The frequent schedule in wrangler.toml. Pruning reads too many rows to run on it. */
const SILENCE_CRON = "*/5 * * * *";

export interface EdgeOptions extends Pick<HttpAppOptions, "adapter" | "now" | "onError" | "open"> {
  sql: Sql;
  setting(name: `SECOPS_${string}`): string | undefined;
}

/** A worker's two handlers. */
export interface Edge {
  fetch(request: Request, env: unknown, invocation: { waitUntil(work: Promise<unknown>): void }): Promise<Response>;
  scheduled(trigger?: { cron: string }): Promise<void>;
}

/** The edge does not trust a runner to have applied the allowlist, and checks each sync itself. */
function withAllowlistCheck(ontology: Ontology): Ontology {
  return {
    ...ontology,
    async sync(body, options) {
      checkHosted(body);
      return ontology.sync(body, options);
    },
  };
}

/** Throws on a setting that cannot be used, so that such a worker never starts. */
export function createEdge({ sql, open, setting, adapter, now, onError }: EdgeOptions): Edge {
  const context = { sql, workspace: setting("SECOPS_WORKSPACE") || "default", now };
  const control = createControl({
    ...context,
    leaseSeconds: parseLeaseSeconds(setting("SECOPS_LEASE_SECONDS")),
    findLacking: (assets) => findLackingRunners(context, assets),
  });
  const webhook = readWebhookSettings(setting);
  const accessLog = createWorkerAccessLog(context);
  const app = createHttpApp({
    routes: [
      ...sharedRoutes(withAllowlistCheck(createOntology(context)), control),
      fleetFindingsRoute(context),
      fleetOverviewRoute(context),
    ],
    open,
    site: { server: "edge", workspace: context.workspace },
    tokens: parseTokens(setting),
    rateLimit: parseRateLimit(setting("SECOPS_RATE_LIMIT")),
    accessLog,
    adapter,
    now,
    onError,
  });
  return {
    async fetch(request, _env, invocation) {
      const response = await app.fetch(request);
      invocation.waitUntil(accessLog.flush().catch(onError));
      return response;
    },
    async scheduled(trigger) {
      if (trigger?.cron !== SILENCE_CRON) {
        // Pruning comes first, because it may free the space that the access log needs.
        await sql.batch(pruneStatements(now()));
        await accessLog.flush({ all: true });
      }
      if (webhook) await notifySilentRunners(context, webhook).catch(onError);
    },
  };
}
