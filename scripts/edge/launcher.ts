/** Runs the worker on workerd, offline and on loopback. Miniflare is a development tool, so this is not in `src/`. */
import { join } from "node:path";
import { convertV4MiniflareOptions, Miniflare, type MiniflareOptions } from "miniflare";
import { type D1, d1Driver } from "../../db/d1-driver.ts";
import { acquireLock } from "../../db/mod.ts";
import { makePrivateFolder } from "../../src/base/files/mod.ts";
import { parseRateLimit, parseTokens } from "../../src/base/http/mod.ts";
import { messageOf, SecopsError, type Sql } from "../../src/base/mod.ts";
import { readWebhookSettings } from "../../src/delivery/webhook/mod.ts";
import { parseLeaseSeconds } from "../../src/fleet/control/mod.ts";
import wrangler from "../../wrangler.toml";
import { migrateEdge } from "./migrate.ts";

const HOST = "127.0.0.1";
const ENTRY = join(import.meta.dir, "../../cmd/edge.ts");

/** The worker's variables and secrets, such as `SECOPS_READ_TOKEN`. */
export type EdgeSettings = Record<string, string | undefined>;

export interface LaunchOptions {
  /** Where its D1 database is kept. */
  folder: string;
  /** By default, any free port. */
  port?: number;
  settings: EdgeSettings;
  /** Extra workers that share the database, each with its own isolate and port. */
  siblings?: EdgeSettings[];
  /** An entry module to use instead of the deployed one. */
  entry?: string;
  /** Apply only this many of the migrations. */
  migrations?: number;
  /** Receives what the worker logs. */
  log?(message: string): void;
}

export interface RunningEdge extends AsyncDisposable {
  url: string;
  siblingUrls: string[];
  /** Its database. */
  sql: Sql;
  /** Runs the scheduled handler once, as if the `cron` trigger had fired. */
  scheduled(cron?: string): Promise<void>;
  stop(): Promise<void>;
}

const bundles = new Map<string, Promise<string>>();

async function bundle(entry: string): Promise<string> {
  const flags = ["--target=browser", "--external=cloudflare:workers"];
  const { stdout, stderr, exitCode } = await Bun.$`${process.execPath} build ${entry} ${flags}`.quiet().nothrow();
  if (exitCode !== 0) throw new SecopsError(`Cannot bundle ${entry}: ${stderr}`);
  return stdout.toString();
}

function toBindings(settings: EdgeSettings): Record<string, string> {
  // The worker would reject bad settings too, but its message would be buried under a page of workerd's own output.
  parseTokens((name) => settings[name]);
  parseRateLimit(settings.SECOPS_RATE_LIMIT);
  parseLeaseSeconds(settings.SECOPS_LEASE_SECONDS);
  readWebhookSettings((name) => settings[name]);
  return Object.fromEntries(Object.entries(settings).flatMap(([name, value]) => (value ? [[name, value]] : [])));
}

export async function startEdge(options: LaunchOptions): Promise<RunningEdge> {
  const { folder, port = 0, settings, siblings = [], entry = ENTRY, log = console.error } = options;
  const bindings = [settings, ...siblings].map(toBindings);
  makePrivateFolder(folder);
  const script = await bundles.getOrInsertComputed(entry, bundle);
  const lock = await acquireLock({ path: folder }, "workerd", () => {
    throw new SecopsError(`Cannot start the edge: another one is running on ${folder}`);
  });
  const configAt = (port: number): MiniflareOptions => ({
    ...convertV4MiniflareOptions({
      host: HOST,
      port,
      cf: false,
      workers: bindings.map((own, index) => ({
        name: `edge-${index}`,
        modules: [{ type: "ESModule", path: "edge.js", contents: script }],
        compatibilityDate: wrangler.compatibility_date,
        d1Databases: { DB: wrangler.name },
        bindings: own,
        unsafeDirectSockets: index === 0 ? [] : [{ host: HOST, port: 0 }],
      })),
    }),
    resourcePersistencePath: folder,
    telemetry: { enabled: false },
    handleStructuredLogs: ({ message }) => log(message),
  });
  // It first starts on a random port, so that no request reaches the database before its migrations have run.
  let miniflare = new Miniflare(configAt(0));
  const database = async (): Promise<Sql> => d1Driver((await miniflare.getD1Database("DB")) as unknown as D1);
  const stop = (): Promise<void> => miniflare.dispose().finally(() => lock[Symbol.dispose]());
  try {
    await migrateEdge(await database(), options.migrations);
    if (port !== 0) {
      // Not `setOptions`, which fails under Bun when the port changes.
      await miniflare.dispose();
      miniflare = new Miniflare(configAt(port));
    }
    const { origin } = await miniflare.ready;
    const direct = await Promise.all(siblings.map((_, index) => miniflare.unsafeGetDirectURL(`edge-${index + 1}`)));
    return {
      url: origin,
      siblingUrls: direct.map((url) => url.origin),
      sql: await database(),
      async scheduled(cron) {
        const { outcome } = await (await miniflare.getWorker()).scheduled({ cron });
        if (outcome !== "ok") throw new SecopsError(`The edge's scheduled run ended with: ${outcome}`);
      },
      stop,
      [Symbol.asyncDispose]: stop,
    };
  } catch (cause) {
    await stop().catch(() => undefined);
    if (cause instanceof SecopsError) throw cause;
    const reason = /already in use/i.test(messageOf(cause)) ? "the port is in use. See --port" : messageOf(cause);
    throw new SecopsError(`Cannot start the edge on ${HOST}:${port}: ${reason}`, { cause });
  }
}
