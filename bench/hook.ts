/**
 * Times the hook's whole process against a compiled program that only reads its input. The method is in
 * docs/internals/measurements.md.
 */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { availableParallelism, loadavg, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { compile, FLAGS } from "../scripts/release/compile.ts";
import { HOST } from "../scripts/release/targets.ts";
import { eventsOfRound, installEvent, prepareHome } from "./hook-workload.ts";
import { measure, median } from "./measure.ts";

const TARGET_RATIO = 5;
const POLICIES = { small: 0, large: 5000 };

interface Run {
  wallMs: number;
  cpuMs: number;
  output: string;
}

function run(command: string[], home: string, event: object): Run {
  const stdin = Buffer.from(JSON.stringify(event));
  const start = performance.now();
  const child = Bun.spawnSync(command, { stdin, env: { HOME: home }, cwd: home });
  const wallMs = performance.now() - start;
  // A hook that fails lets the call through, and may be quicker for it.
  if (!child.success || child.stderr.length > 0) throw new Error(`Cannot measure ${command[0]}: ${child.stderr}`);
  return { wallMs, cpuMs: Number(child.resourceUsage.cpuTime.total) / 1000, output: child.stdout.toString() };
}

function compileBaseline(folder: string): string {
  const [source, binary] = [join(folder, "baseline.ts"), join(folder, "baseline")];
  writeFileSync(source, "await Bun.stdin.text();\n");
  measure([process.execPath, "build", ...FLAGS, source, "--outfile", binary]);
  return binary;
}

function expectBlocked(command: string[], home: string, name: string): void {
  if (run(command, home, installEvent(name)).output.includes("denied-package")) return;
  throw new Error(`Cannot trust the figures: ${name} was let through`);
}

function summarise(runs: Run[]): { wall: number; cpu: number; slow: number } {
  const walls = runs.map(({ wallMs }) => wallMs).sort((a, b) => a - b);
  const slow = walls[Math.floor(walls.length * 0.9)] ?? Number.NaN;
  return { wall: median(walls), cpu: median(runs.map(({ cpuMs }) => cpuMs)), slow };
}

const { values } = parseArgs({ options: { binary: { type: "string" }, rounds: { type: "string", default: "101" } } });
if (!/^[1-9]\d*$/.test(values.rounds))
  throw new Error(`Cannot use --rounds "${values.rounds}": it is not a positive whole number`);
const scratch = mkdtempSync(join(tmpdir(), "secops-bench-"));
try {
  if (!values.binary) await compile(HOST, scratch);
  const binary = resolve(values.binary ?? join(scratch, "secops"));
  const baseline = compileBaseline(scratch);

  const hooks: { name: string; home: string; command: string[] }[] = [];
  for (const [policy, denied] of Object.entries(POLICIES)) {
    for (const form of ["installed", "by hand"]) {
      const home = join(scratch, `home-${hooks.length}`);
      const installed = await prepareHome(home, { binary, denied });
      const command = form === "installed" ? installed : [binary, "guard", "--mode", "block"];
      hooks.push({ name: `${form}, ${policy} policy`, home, command });
    }
  }

  // Each run follows one of the baseline with the same input, so that a busy moment slows both.
  const rows = new Map<string, { own: Run[]; base: Run[] }>();
  function sample(name: string, { command, home }: { command: string[]; home: string }, event: object): void {
    const row = rows.get(name) ?? { own: [], base: [] };
    row.base.push(run([baseline], home, event));
    row.own.push(run(command, home, event));
    rows.set(name, row);
  }
  for (let round = 0; round < Number(values.rounds); round++) {
    for (const hook of hooks) {
      for (const [kind, event] of Object.entries(eventsOfRound(round))) sample(`${hook.name}: ${kind}`, hook, event);
    }
    sample("--version", { command: [binary, "--version"], home: scratch }, {});
  }
  for (const { command, home } of hooks.filter(({ name }) => name.includes("large"))) {
    for (const name of ["denied-package-0", "malicious-package-4999@1.0.1"]) expectBlocked(command, home, name);
  }

  console.log("| | baseline | median | ratio | p90 | CPU time | CPU ratio |\n|---|--:|--:|--:|--:|--:|--:|");
  for (const [name, row] of rows) {
    const [own, base] = [summarise(row.own), summarise(row.base)];
    const isMissed = name !== "--version" && own.wall / base.wall > TARGET_RATIO;
    if (isMissed) process.exitCode = 1;
    const ms = (time: number): string => `${time.toFixed(1)} ms`;
    const ratio = `${(own.wall / base.wall).toFixed(1)}×${isMissed ? " (missed)" : ""}`;
    const cells = [
      name,
      ms(base.wall),
      ms(own.wall),
      ratio,
      ms(own.slow),
      ms(own.cpu),
      `${(own.cpu / base.cpu).toFixed(1)}×`,
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
  console.log(`Load ${loadavg()[0]?.toFixed(1)} on ${availableParallelism()} cores`);
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
