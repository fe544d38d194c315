import { explainStoreError, type Store, sqliteDriver, writeWhenFree } from "../../../../db/mod.ts";
import type { App } from "../../../app/app.ts";
import { startChangeQueue } from "../../../app/change-queue.ts";
import { startIntake } from "../../../app/intake/mod.ts";
import { localControl } from "../../../app/local-control.ts";
import type { RunningServer, ServerOptions } from "../../../app/server.ts";
import { startAccessLog } from "../../../audit/access-log/mod.ts";
import { cannotListen, createHostCheck, formatServerUrl, isLoopback, parseRateLimit } from "../../../base/http/mod.ts";
import { messageOf } from "../../../base/mod.ts";
import type { Config } from "../../../base/settings/mod.ts";
import { readWorkspace } from "../../../base/settings/mod.ts";
import { createOntology } from "../../../ontology/mod.ts";
import { createHttpApp, sharedRoutes } from "../mod.ts";
import { actionRoutes } from "./action-routes.ts";
import { activityExportRoutes } from "./activity-export-routes.ts";
import { activityRoutes } from "./activity-routes.ts";
import { advisoryRoutes } from "./advisory-routes.ts";
import { agentRoutes } from "./agent-routes.ts";
import { assetRoutes } from "./asset-routes.ts";
import { automationRoutes } from "./automation-routes.ts";
import { candidateRoutes } from "./candidate-routes.ts";
import { caseRoutes } from "./case-routes.ts";
import { findingRoutes } from "./finding-routes.ts";
import { refuseChangesOnceLost } from "./lost-store.ts";
import { modelRoutes } from "./model-routes.ts";
import { otlpRoutes } from "./otlp-routes.ts";
import { corePageRoutes } from "./page.ts";
import { reportRoutes } from "./report-routes.ts";
import { secretRoutes } from "./secret-routes.ts";
import { sessionRoutes } from "./session-routes.ts";
import { createSignIn } from "./sign-in.ts";
import { openSignInTokens, signInLink } from "./sign-in-tokens.ts";
import { systemRoutes } from "./system-routes.ts";
import { taskRoutes } from "./task-routes.ts";
import { loadTokens } from "./token-file.ts";

const CACHE_KIB = 48 * 1024;
/** Syncs rewrite the same index pages many times, so a longer write-ahead log means far fewer pages to checkpoint. */
const WAL_CHECKPOINT_PAGES = 16_000;
const WAL_SIZE_LIMIT_BYTES = 80_000_000;
/** SQLite waits for a lock by sleeping, and this thread has other requests to answer. */
const BUSY_TIMEOUT_MS = 50;
const IDLE_SECONDS = 30;
const PRUNE_INTERVAL_MS = 3_600_000;
const SHUTDOWN_GRACE_MS = 10_000;

/** Serves the store until it is stopped. It tunes the connection for serving, so give it one that nothing else uses. */
export async function startServer(store: Store, config: Config, options: ServerOptions): Promise<RunningServer> {
  const { host, warn } = options;
  const workspace = readWorkspace(config);
  const rateLimit = parseRateLimit(config.setting("SECOPS_RATE_LIMIT"));
  const allowedHosts = config.setting("SECOPS_ALLOWED_HOSTS")?.match(/[^\s,]+/g) ?? [];
  const checkRequest = createHostCheck([host, ...allowedHosts]);
  const control = localControl(store, config);
  const { tokens, generated, envFile } = await loadTokens(store, config);
  store.sqlite.run(`PRAGMA cache_size = -${CACHE_KIB}`);
  store.sqlite.run(`PRAGMA wal_autocheckpoint = ${WAL_CHECKPOINT_PAGES}`);
  store.sqlite.run(`PRAGMA journal_size_limit = ${WAL_SIZE_LIMIT_BYTES}`);
  store.sqlite.run(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);

  const changes = startChangeQueue(store, config, warn);
  const { afterChange } = changes;
  const app: App = { store, config, warn, afterChange, write: (work) => writeWhenFree(store, work) };
  const ontology = createOntology({ sql: sqliteDriver(store), workspace, now: Date.now });
  const accessLog = startAccessLog(sqliteDriver(store), workspace, warn);
  const signIn = createSignIn({ signInTokens: openSignInTokens(config), allowedHosts, port: () => port });
  const intake = startIntake(store, config, warn);
  const http = createHttpApp({
    routes: refuseChangesOnceLost(store, [
      ...sharedRoutes(ontology, control),
      ...findingRoutes(app),
      ...sessionRoutes(app),
      ...agentRoutes(app),
      ...reportRoutes(app),
      ...activityRoutes(app),
      ...secretRoutes(app),
      ...activityExportRoutes(app),
      ...automationRoutes(app),
      ...systemRoutes(app),
      ...advisoryRoutes(app),
      ...assetRoutes(app),
      ...candidateRoutes(app),
      ...caseRoutes(app),
      ...taskRoutes(app),
      ...modelRoutes(app, ontology),
      ...actionRoutes(app, ontology),
    ]),
    protocols: refuseChangesOnceLost(store, otlpRoutes(intake)),
    open: [...corePageRoutes(), ...signIn.routes],
    site: { server: "core", workspace },
    tokens,
    identifyCookie: signIn.visitor,
    rateLimit,
    accessLog,
    checkRequest,
    now: Date.now,
    isUnavailable: (error) => explainStoreError(error, store.path) !== error,
    onError: (error) => warn(`A request failed: ${(error instanceof Error && error.stack) || messageOf(error)}`),
  });
  const server = await listen(http.fetch, options).catch(async (error) => {
    await intake.stop();
    await accessLog.close();
    throw error;
  });
  const port: number | undefined = server.port;
  const url = formatServerUrl(host, port);
  if (!isLoopback(host)) warn(`Tokens reach ${host} unencrypted. Put a proxy with TLS in front of it.`);
  const pruning = setInterval(
    () => control.prune().catch((error) => warn(`Cannot prune commands and runners: ${messageOf(error)}`)),
    PRUNE_INTERVAL_MS,
  );

  return {
    url,
    workspace,
    generated,
    envFile,
    signInLink: () => signInLink(config, url),
    async stop() {
      clearInterval(pruning);
      const deadline = setTimeout(() => server.stop(true), SHUTDOWN_GRACE_MS);
      await server.stop();
      clearTimeout(deadline);
      await intake.stop();
      await changes.stop();
      await accessLog.close();
    },
  };
}

/** Not Elysia's own `listen`, which would share a port that is in use instead of failing. */
async function listen(
  fetch: (request: Request) => Response | Promise<Response>,
  { host, port }: ServerOptions,
): Promise<Bun.Server<undefined>> {
  try {
    return Bun.serve({
      hostname: host,
      port,
      fetch,
      development: false,
      reusePort: false,
      idleTimeout: IDLE_SECONDS,
      // The app limits the body's size itself. A rejection by Bun would not be a problem document, and would come
      // before the 401.
      maxRequestBodySize: Number.MAX_SAFE_INTEGER,
    });
  } catch (cause) {
    throw cannotListen(host, port, cause);
  }
}
