import { type Store, sqliteDriver } from "../../../db/mod.ts";
import { startAccessLog } from "../../audit/access-log/mod.ts";
import { cannotListen, formatServerUrl, isLoopback } from "../../base/http/mod.ts";
import { UsageError } from "../../base/mod.ts";
import {
  CHAT_WEBHOOK_PATH,
  type Config,
  NO_SENDERS_MESSAGE,
  readChatAuthSettings,
  readWorkspace,
} from "../../base/settings/mod.ts";

export const BRIDGE_HOST = "127.0.0.1";
export const BRIDGE_PORT = 8091;
/** Twilio itself times out after this long. */
const IDLE_SECONDS = 15;
const SHUTDOWN_GRACE_MS = 2000;

export interface BridgeOptions {
  host?: string;
  /** 0 for any free port. */
  port?: number;
  warn(message: string): void;
}

export interface RunningBridge {
  url: string;
  /** The URL to enter in Twilio's settings. Null in unsigned mode. */
  webhookUrl: string | null;
  /** Lets the requests in flight finish, and writes the rest of the access log. */
  stop(): Promise<void>;
}

/** Answers chat messages from the store until it is stopped. */
export async function startBridge(store: Store, config: Config, options: BridgeOptions): Promise<RunningBridge> {
  // Loaded lazily, because `secops chat` imports this folder too and has no use for the request handler.
  const { createWebhook } = await import("./webhook.ts");
  const { host = BRIDGE_HOST, port = BRIDGE_PORT, warn } = options;
  const admission = readChatAuthSettings(config);
  if (!admission && !isLoopback(host)) {
    throw new UsageError(
      `Cannot listen on "${host}" with SECOPS_ALLOW_UNSIGNED=1: unsigned requests are for loopback only.`,
    );
  }

  const log = startAccessLog(sqliteDriver(store), readWorkspace(config), warn);
  let server: Bun.Server<undefined>;
  try {
    server = Bun.serve({
      hostname: host,
      port,
      fetch: createWebhook(store, { admission, log, warn }),
      development: false,
      reusePort: false,
      idleTimeout: IDLE_SECONDS,
      // The handler limits the body's size itself, because a rejection by Bun would not reach the access log.
      maxRequestBodySize: Number.MAX_SAFE_INTEGER,
    });
  } catch (cause) {
    await log.close();
    throw cannotListen(host, port, cause);
  }
  if (!admission) {
    warn(
      `SECOPS_ALLOW_UNSIGNED=1: SIGNATURES AND SENDERS ARE NOT CHECKED. Whatever reaches ${CHAT_WEBHOOK_PATH} can read your findings. Never put a tunnel or a proxy in front of it.`,
    );
  } else if (admission.senders.size === 0) warn(NO_SENDERS_MESSAGE);

  return {
    url: formatServerUrl(host, server.port),
    webhookUrl: admission?.url.replace(/(?<=\/\/)[^/]*@/, "") ?? null,
    async stop() {
      const deadline = setTimeout(() => server.stop(true), SHUTDOWN_GRACE_MS);
      await server.stop();
      clearTimeout(deadline);
      await log.close();
    },
  };
}
