/** Measures the peak memory of reading the largest input of each shape. See docs/internals/measurements.md. */
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { scratch } from "../tests/runtimes/scratch.ts";
import { WORKLOADS, type Workload } from "./memory-workload.ts";

const MAX_MEGABYTES = 256;
const TOKEN = "memory-bench-not-a-real-token-0123456789";

const { values } = parseArgs({
  options: { binary: { type: "string" }, only: { type: "string", default: "" }, write: { type: "string" } },
});
const secops = values.binary ? [resolve(values.binary)] : [process.execPath, join(import.meta.dir, "../cmd/secops.ts")];

interface Outcome {
  peakBytes: number;
  /** The theft was found, or refused. */
  isCaught: boolean;
  note: string;
}

function environment(home: string): Record<string, string> {
  return { HOME: home, TMPDIR: home, SECOPS_DATA_DIR: join(home, "data"), SECOPS_INGEST_TOKEN: TOKEN };
}

function scan(home: string, ...flags: string[]): Outcome {
  const { stdout, stderr, resourceUsage } = Bun.spawnSync([...secops, "live", "--json", ...flags], {
    env: environment(home),
  });
  if (stdout.length === 0) throw new Error(`Cannot scan: ${stderr}`);
  const { needs_attention: open, skipped } = JSON.parse(stdout.toString());
  return {
    peakBytes: resourceUsage.maxRSS,
    isCaught: open?.CRITICAL + open?.HIGH > 0,
    note: skipped?.[0]?.reason.split(":")[0] ?? "",
  };
}

function hook(home: string): Outcome {
  const env = { ...environment(home), SECOPS_GUARD_MODE: "block" };
  const { stdout, resourceUsage } = Bun.spawnSync([...secops, "guard"], {
    env,
    stdin: Bun.file(join(home, "input")),
  });
  return { peakBytes: resourceUsage.maxRSS, isCaught: /"(?:deny|ask)"/.test(stdout.toString()), note: "" };
}

function score(home: string, ...command: string[]): Outcome {
  const { stdout, stderr, resourceUsage } = Bun.spawnSync(
    [...secops, ...command, "--labeled", join(home, "input"), "--json"],
    { env: environment(home) },
  );
  if (stdout.length === 0) throw new Error(`Cannot run ${command[0]}: ${stderr}`);
  const result = JSON.parse(stdout.toString());
  return { peakBytes: resourceUsage.maxRSS, isCaught: (result.search?.before ?? result).tp > 0, note: "" };
}

async function post(home: string, encoding: string): Promise<Outcome> {
  const free = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const { port } = free;
  await free.stop();
  const server = Bun.spawn([...secops, "serve", "--port", `${port}`], {
    env: environment(home),
    stdout: "ignore",
    stderr: "ignore",
  });
  const headers = {
    authorization: `Bearer ${TOKEN}`,
    "content-type": `application/${encoding === "json" ? "json" : "x-protobuf"}`,
  };
  let status = 0;
  // As an exporter does, it tries again until the server is up, and a few times if it is busy.
  for (let attempt = 0; attempt < 100 && (status === 0 || status === 503); attempt += status === 0 ? 1 : 20) {
    await Bun.sleep(300);
    const request = { method: "POST", headers, body: Bun.file(join(home, "input")) };
    status = (await fetch(`http://127.0.0.1:${port}/v1/logs`, request).catch(() => undefined))?.status ?? 0;
  }
  await Bun.sleep(2000);
  server.kill();
  await server.exited;
  return {
    ...scan(home, "--skip-export"),
    peakBytes: server.resourceUsage()?.maxRSS ?? Number.NaN,
    note: `HTTP ${status}`,
  };
}

async function measure({ name, reader }: Workload): Promise<Outcome> {
  // A child's peak counts what its parent held, so another process writes the input.
  const writer = Bun.spawnSync([process.execPath, import.meta.path, "--write", name]);
  if (!writer.success) throw new Error(`Cannot write "${name}": ${writer.stderr}`);
  const home = writer.stdout.toString().trim();
  using _home = { [Symbol.dispose]: () => rmSync(home, { recursive: true }) };
  if (reader === "evaluate") return score(home, reader);
  if (reader === "tune") return score(home, reader, "--quick");
  return reader === "scan" ? scan(home) : reader === "hook" ? hook(home) : await post(home, reader);
}

if (values.write) {
  const home = scratch();
  WORKLOADS.find(({ name }) => name === values.write)?.write(home);
  console.log(home.path);
} else {
  console.log("| input | peak | what was said |\n|---|--:|---|");
  for (const workload of WORKLOADS.filter(({ name }) => new RegExp(values.only).test(name))) {
    const { peakBytes, isCaught, note } = await measure(workload);
    const problems = [!(peakBytes < MAX_MEGABYTES * 1e6) && " (too much)", !isCaught && " (missed the theft)"].filter(
      Boolean,
    );
    console.log(`| ${workload.name} | ${(peakBytes / 1e6).toFixed(0)} MB${problems.join("")} | ${note} |`);
    if (problems.length > 0) process.exitCode = 1;
  }
}
