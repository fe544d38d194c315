/** Runs the compiled daemon under steady telemetry and API load. Linux only. See docs/internals/measurements.md. */
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { cpus, loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import { parseArgs } from "node:util";
import type { Finding } from "../src/contracts/mod.ts";
import { measure, median } from "./measure.ts";
import { readApi, writeHistory, writeTelemetry } from "./soak-load.ts";

const TARGETS = { peakMegabytes: 256, growthMegabytes: 10, latencyMs: 2000, stopMs: 5000 };
const IDLE_SECONDS = 60;
const TICKS_PER_SECOND = 100;
const TOKEN = crypto.randomUUID();

type Entry = { time: string; level: string; event: string; url?: string; title?: string };

function megabytes(pid: number, field: "VmRSS" | "VmHWM"): number {
  const kibibytes = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}

/** The share of one core that the process uses while `work` runs, in per cent. */
async function cpuDuring(pid: number, work: Promise<unknown>): Promise<number> {
  function seconds(): number {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]?.split(" ") ?? [];
    return (Number(fields[11]) + Number(fields[12])) / TICKS_PER_SECOND;
  }
  const [used, start] = [seconds(), performance.now()];
  await work;
  return ((seconds() - used) / ((performance.now() - start) / 1000)) * 100;
}

function quantile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
}

async function soak(folder: string, minutes: number, transcripts: number): Promise<boolean> {
  const [binary, state, data] = [join(folder, "secops"), join(folder, "state"), join(folder, "data")];
  const entry = join(import.meta.dir, "../cmd/secops.ts");
  measure([process.execPath, "build", "--compile", "--bytecode", "--format=esm", entry, "--outfile", binary]);
  writeHistory(state, transcripts);
  const env = { HOME: folder, SECOPS_DATA_DIR: data, SECOPS_READ_TOKEN: TOKEN };
  await using daemon = Bun.spawn([binary, "daemon", state, "--port", "0"], { env, stderr: "pipe" });
  const log: Entry[] = [];
  createInterface(Readable.fromWeb(daemon.stderr)).on("line", (line) => log.push(JSON.parse(line)));
  while (!log.some(({ event }) => event === "cycle")) {
    if (daemon.exitCode !== null) throw new Error(`Cannot soak the daemon: it ended\n${JSON.stringify(log)}`);
    await Bun.sleep(100);
  }
  const url = log.find(({ event }) => event === "started")?.url;
  const get = (route: string): Promise<Response> =>
    fetch(`${url}/api/v1/${route}`, { headers: { authorization: `Bearer ${TOKEN}` } });
  await Bun.sleep(5000);
  const idleCpu = await cpuDuring(daemon.pid, Bun.sleep(IDLE_SECONDS * 1000));
  const idleSize = megabytes(daemon.pid, "VmRSS");

  const [sizes, loads]: [number[], number[]] = [[], []];
  const sampling = setInterval(() => {
    sizes.push(megabytes(daemon.pid, "VmRSS"));
    loads.push(loadavg()[0] ?? 0);
    if (sizes.length % 60 === 0)
      console.error(`Minute ${sizes.length / 60}: ${median(sizes.slice(-60)).toFixed(0)} MB`);
  }, 1000);
  const until = performance.now() + minutes * 60_000;
  const load = Promise.all([writeTelemetry(state, until), readApi(get, until)]);
  const busyCpu = await cpuDuring(daemon.pid, load).finally(() => clearInterval(sampling));
  const [incidents, api] = await load;
  await Bun.sleep(TARGETS.latencyMs);
  const peak = megabytes(daemon.pid, "VmHWM");
  const stopStart = performance.now();
  daemon.kill("SIGTERM");
  const status = await daemon.exited;
  const stopMs = performance.now() - stopStart;

  const { findings } = JSON.parse(readFileSync(join(data, "findings.json"), "utf8")) as { findings: Finding[] };
  const once = [...incidents.keys()].filter(
    (host) => findings.filter(({ title }) => title.includes(host)).length === 1,
  );
  const latencies = [...incidents].map(([host, writtenAt]) => {
    const logged = log.find(({ title }) => title?.includes(host));
    return logged ? Date.parse(logged.time) - writtenAt : Number.POSITIVE_INFINITY;
  });
  const quarter = (n: number): number => median(sizes.slice((sizes.length * n) / 4, (sizes.length * (n + 1)) / 4));
  const problems = log.filter(({ level }) => level === "warn" || level === "error");
  const files = ["openclaw/replay", "findings"].map((name) => readdirSync(join(data, name)).length);
  const rounded = (...values: number[]): string => values.map((value) => value.toFixed(0)).join(", ");
  const rows: [name: string, value: string, isMet?: boolean][] = [
    ["Idle CPU, RSS", `${idleCpu.toFixed(1)}% of a core, ${rounded(idleSize)} MB`],
    ["CPU under load", `${rounded(busyCpu)}% of a core`],
    // The first quarter is left out, since the engine and the caches are still warming up.
    [
      "RSS by quarter",
      `${rounded(...[0, 1, 2, 3].map(quarter))} MB`,
      quarter(3) - quarter(1) <= TARGETS.growthMegabytes,
    ],
    ["Peak RSS", `${rounded(peak)} MB`, peak < TARGETS.peakMegabytes],
    [
      "Write to finding: p50, p99, max",
      `${rounded(...[0.5, 0.99, 1].map((share) => quantile(latencies, share)))} ms`,
      Math.max(...latencies) <= TARGETS.latencyMs,
    ],
    ["API: p50, p99, max", `${rounded(...[0.5, 0.99, 1].map((share) => quantile(api.times, share)))} ms`],
    ["Failed requests", `${api.errors} of ${api.times.length}`, api.errors === 0],
    ["Warnings and errors in the log", `${problems.length}`, problems.length === 0],
    ["Incidents with exactly one finding", `${once.length} of ${incidents.size}`, once.length === incidents.size],
    ["Other findings", `${findings.length - once.length}`, findings.length === once.length],
    ["Replay files, timestamped reports", files.join(", ")],
    ["SIGTERM to exit", `${rounded(stopMs)} ms, status ${status}`, status === 0 && stopMs <= TARGETS.stopMs],
  ];
  console.log(
    `${minutes} minutes, ${transcripts} transcripts, ${cpus().length} × ${cpus()[0]?.model}, Bun ${Bun.version}`,
  );
  console.log(`Load average: median ${median(loads).toFixed(1)}, highest ${Math.max(...loads).toFixed(1)}\n`);
  console.log("| measure | result |\n|---|---|");
  for (const [name, value, isMet = true] of rows) console.log(`| ${name} | ${value}${isMet ? "" : " (missed)"} |`);
  for (const problem of problems.slice(0, 10)) console.error(JSON.stringify(problem));
  return rows.every(([, , isMet = true]) => isMet);
}

const { values } = parseArgs({
  options: { minutes: { type: "string", default: "20" }, transcripts: { type: "string", default: "2000" } },
});
const [minutes, transcripts] = [Number(values.minutes), Number(values.transcripts)];
if (!(minutes > 0 && transcripts >= 1))
  throw new Error("Cannot soak: --minutes and --transcripts take numbers above 0");
const folder = mkdtempSync(join(tmpdir(), "secops-soak-"));
try {
  process.exitCode = (await soak(folder, minutes, transcripts)) ? 0 : 1;
} finally {
  rmSync(folder, { recursive: true, force: true });
}
