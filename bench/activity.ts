/** Scans varied calls, then times searches and roll-ups against a real `secops serve`. See docs/internals/measurements.md. */
import { Database } from "bun:sqlite";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { ActivityPage } from "../src/contracts/mod.ts";
import { measure } from "./measure.ts";

const TOKEN = crypto.randomUUID();
const TARGET_MS = 200;
const ROUTES = ["search", "hosts", "files", "tools", "packages"];

const { values } = parseArgs({
  options: {
    calls: { type: "string", default: "1000000" },
    rounds: { type: "string", default: "20" },
    /** Keeps the store there, and uses the one that is there already. */
    "data-dir": { type: "string" },
    binary: { type: "string" },
  },
});
const SECOPS = values.binary ? [values.binary] : [process.execPath, join(import.meta.dir, "../cmd/secops.ts")];

function scan(scratch: string, dataDir: string): void {
  const state = join(scratch, "state");
  console.error(measure([process.execPath, join(import.meta.dir, "activity-workload.ts"), state, values.calls]).stdout);
  const { seconds, peakMegabytes } = measure([...SECOPS, "live", state, "--data-dir", dataDir, "--json"]);
  console.log(`The scan took ${seconds.toFixed(0)} s, and at most ${peakMegabytes.toFixed(0)} MB.`);
}

function reportSize(path: string): void {
  using db = new Database(path);
  const size = (sql: string): number => Number(db.query(sql).values()[0]?.[0]) / 1e6;
  const whole = size("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size");
  const index = size("SELECT total(length(data)) FROM activity_columns");
  console.log(`The index is ${index.toFixed(0)} MB of the store's ${whole.toFixed(0)} MB.\n`);
}

async function get(url: string): Promise<unknown> {
  const response = await fetch(url, { headers: { authorization: `Bearer ${TOKEN}` } });
  if (!response.ok) throw new Error(`Cannot trust the figures: ${url} answered ${await response.text()}`);
  return await response.json();
}

async function percentile95(url: string, target = TARGET_MS): Promise<string> {
  const times: number[] = [];
  for (let round = 0; round < Number(values.rounds); round++) {
    const start = performance.now();
    await get(url);
    times.push(performance.now() - start);
  }
  const time = times.sort((a, b) => a - b)[Math.ceil(0.95 * times.length) - 1] ?? Number.NaN;
  return time < target ? time.toFixed(0) : `**${time.toFixed(0)}**`;
}

async function listFilters(api: string): Promise<string[]> {
  const { items, reach } = (await get(`${api}/search?limit=1`)) as ActivityPage;
  console.log(`${reach.calls.toLocaleString("en")} calls. Milliseconds at p95, over ${values.rounds} requests:\n`);
  return [
    ...["", "since=7d", "text=e", "text=git", "text=git status", "text=src/", "text=id_ed25519", "text=nowhere-at-all"],
    ...["text=status git", "host=github.com", "host=example.com", "host=10.0.0.0/8", "path=~", "path=~/.aws"],
    ...[
      "path=/home/dev/src",
      "path=src",
      "path=*.ts",
      "tool=exec",
      "runtime=openclaw",
      "project=workspace",
      "outcome=failed",
    ],
    ...[`session=${items[0]?.session}`, "guard=any", "text=git&since=7d"],
    "text=ts&path=~/src&tool=read&runtime=openclaw&project=workspace&outcome=succeeded",
  ];
}

async function timeQueries(dataDir: string): Promise<void> {
  const env = { ...process.env, SECOPS_READ_TOKEN: TOKEN, SECOPS_RATE_LIMIT: "0" };
  await using server = Bun.spawn([...SECOPS, "serve", "--port", "0", "--data-dir", dataDir, "--json"], { env });
  const { value } = await server.stdout.getReader().read();
  const api = `${JSON.parse(new TextDecoder().decode(value)).url}/api/v1/activity`;
  const filters = await listFilters(api);
  console.log(`| filter | ${ROUTES.join(" | ")} |\n|---|${"--:|".repeat(ROUTES.length)}`);
  for (const filter of filters) {
    const cells: string[] = [];
    for (const route of ROUTES) cells.push(await percentile95(`${api}/${route}?limit=100&${filter}`));
    console.log(`| ${filter ? `\`${filter}\`` : "none"} | ${cells.join(" | ")} |`);
  }
  const report = await percentile95(new URL("report?since=100d", api).href, Infinity);
  console.log(`\nA report on all of them takes ${report} ms.`);
  server.kill();
  await server.exited;
  console.log(`\nThe server took at most ${((server.resourceUsage()?.maxRSS ?? 0) / 1e6).toFixed(0)} MB.`);
}

const scratch = mkdtempSync(join(tmpdir(), "secops-bench-"));
try {
  const dataDir = values["data-dir"] ?? join(scratch, "data");
  if (!existsSync(join(dataDir, "secops.db"))) scan(scratch, dataDir);
  reportSize(join(dataDir, "secops.db"));
  await timeQueries(dataDir);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
