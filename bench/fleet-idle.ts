/**
 * Counts what an idle machine costs the edge in a day: `bun bench/fleet-idle.ts [CHECKOUT]`. It runs that checkout's
 * runner and worker at the default pace and counts the whole second cycle, so it takes ten minutes.
 */
import { join, resolve } from "node:path";
import { startMetered } from "./metered-edge.ts";

const CYCLES_A_DAY = 288;
const TOKEN = "example-bridge-token-00000000";
const root = resolve(process.argv[2] ?? join(import.meta.dir, ".."));

await using edge = await startMetered(`idle:${TOKEN}`, join(root, "bench/metered-worker.ts"));
const day = { requests: 0, "rows written": 0, "rows read": 0 };
const thirdCycle = Promise.withResolvers<void>();
let cycle = 0;
await using proxy = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    const [{ pathname }, body, { headers }] = [new URL(request.url), await request.text(), request];
    if (pathname.endsWith("/heartbeats")) cycle = JSON.parse(body).sequence;
    const response = await fetch(edge.url + pathname, { method: "POST", headers, body });
    if (!response.ok) thirdCycle.reject(new Error(`Cannot measure ${pathname}: HTTP ${response.status}`));
    if (cycle === 2) {
      const { rowsWritten, rowsRead } = JSON.parse(response.headers.get("d1-usage") ?? "");
      day.requests += CYCLES_A_DAY;
      day["rows written"] += rowsWritten * CYCLES_A_DAY;
      day["rows read"] += rowsRead * CYCLES_A_DAY;
    }
    if (cycle === 3) thirdCycle.resolve();
    return new Response(await response.text(), { status: response.status });
  },
});
const command = [process.execPath, join(root, "cmd/runner.ts"), join(import.meta.dir, "../docs/example-session.jsonl")];
const env = { HOME: edge.folder, SECOPS_EDGE_URL: proxy.url.href, SECOPS_EDGE_TOKEN: `idle:${TOKEN}` };
await using runner = Bun.spawn(command, { env, stdout: "ignore" });
await Promise.race([thirdCycle.promise, runner.exited]);
if (cycle < 3) throw new Error("Cannot measure: the runner ended early");
console.table({ "an idle machine's day": day });
