import { type Store, sqliteDriver } from "../../../db/mod.ts";
import { startAccessLog } from "../../audit/access-log/mod.ts";
import { cannotListen, isLoopback, urlOf } from "../../base/http/mod.ts";
import { UsageError } from "../../base/mod.ts";
import { type Config, NO_SENDERS, ROUTE, readAdmission, workspaceOf } from "../../base/settings/mod.ts";

export const BRIDGE_HOST = "127.0.0.1";
export const BRIDGE_PORT = 8091;
/** Twilio gives up after as long. */
const IDLE_SECONDS = 15;
const GRACE_MS = 2000;

export interface BridgeOptions {
  host?: string;
  /** 0 for any that is free. */
  port?: number;
  warn(message: string): void;
}

export interface RunningBridge {
  url: string;
  /** What to give Twilio. Null when requests are not checked. */
  webhookUrl: string | null;
  /** Lets the requests in flight finish, and writes the rest of the access log. */
  stop(): Promise<void>;
}

/** Answers chat messages from the store until it is stopped. */
export async function startBridge(store: Store, config: Config, options: BridgeOptions): Promise<RunningBridge> {
  // Scans and hooks load this folder too, and must not wait for the HTTP framework.
  const { createWebhook } = await import("./webhook.ts");
  const { host = BRIDGE_HOST, port = BRIDGE_PORT, warn } = options;
  const admission = readAdmission(config);
  if (!admission && !isLoopback(host)) {
    throw new UsageError(
      `Cannot listen on "${host}" with SECOPS_ALLOW_UNSIGNED=1: unsigned requests are for loopback only.`,
    );
  }

  const log = startAccessLog(sqliteDriver(store), workspaceOf(config), warn);
  let server: Bun.Server<undefined>;
  try {
    server = Bun.serve({
      hostname: host,
      port,
      fetch: createWebhook(store, { admission, log, warn }),
      development: false,
      reusePort: false,
      idleTimeout: IDLE_SECONDS,
      // The webhook bounds bodies itself. Bun's own refusal would not be audited.
      maxRequestBodySize: Number.MAX_SAFE_INTEGER,
    });
  } catch (cause) {
    await log.close();
    throw cannotListen(host, port, cause);
  }
  if (!admission) {
    warn(
      `SECOPS_ALLOW_UNSIGNED=1: SIGNATURES AND SENDERS ARE NOT CHECKED. Whatever reaches ${ROUTE} can read your findings. Never put a tunnel or a proxy in front of it.`,
    );
  } else if (admission.senders.size === 0) warn(NO_SENDERS);

  return {
    url: urlOf(host, server.port),
    webhookUrl: admission?.url.replace(/(?<=\/\/)[^/]*@/, "") ?? null,
    async stop() {
      const deadline = setTimeout(() => server.stop(true), GRACE_MS);
      await server.stop();
      clearTimeout(deadline);
      await log.close();
    },
  };
}
