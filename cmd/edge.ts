/** The hosted worker's entry. `scripts/bun run edge` runs it on this machine, and wrangler.toml deploys it. */
import { env } from "cloudflare:workers";
import { CloudflareAdapter } from "elysia/adapter/cloudflare-worker";
import { d1Driver } from "../db/d1-driver.ts";
import { bundlePage } from "../src/interfaces/dashboard/bundle/mod.ts" with { type: "macro" };
import { pageRoutes } from "../src/interfaces/dashboard/mod.ts";
import { createEdge } from "../src/interfaces/edge/mod.ts";

// At the top level, since workerd lets Elysia compile its routes only while the module loads.
export default createEdge({
  sql: d1Driver(env.DB),
  open: pageRoutes(() => bundlePage()),
  setting: (name) => env[name]?.toString(),
  adapter: CloudflareAdapter,
  now: Date.now,
  onError: console.error,
});
