/** Times `secops live` against a baseline that only reads and parses. See docs/internals/measurements.md. */
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir, totalmem } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { STORAGE_FORMATS, type StorageFormat } from "../src/app/evaluation/mod.ts";
import { type Measurement, measure, median } from "./measure.ts";

const SECOPS = join(import.meta.dir, "../cmd/secops.ts");
const TARGETS = { ratio: 15, idleSeconds: 0.5, peakMegabytes: 256 };

interface Round {
  baseline: Measurement;
  first: Measurement;
  idle: Measurement;
}

function script(name: string): string[] {
  return [process.execPath, join(import.meta.dir, name)];
}

/** Checks that the scan counted every call, since skipping some would make it look faster. */
function expectCalls({ stdout }: Measurement, expected: number): void {
  const counted = (JSON.parse(stdout) as { tool_calls: number }).tool_calls;
  if (counted !== expected) throw new Error(`Cannot trust the scan: it counted ${counted} calls, not ${expected}`);
}

function row(format: StorageFormat, calls: number, rounds: Round[]): string {
  const baseline = median(rounds.map((round) => round.baseline.seconds));
  const first = median(rounds.map((round) => round.first.seconds));
  const idle = median(rounds.map((round) => round.idle.seconds));
  const peak = Math.max(...rounds.flatMap((round) => [round.first.peakMegabytes, round.idle.peakMegabytes]));
  const missed = (isMet: boolean): string => (isMet ? "" : " (missed)");
  const cells = [
    format,
    calls.toLocaleString("en"),
    `${baseline.toFixed(2)} s`,
    `${first.toFixed(2)} s`,
    `${(first / baseline).toFixed(1)}×${missed(first / baseline <= TARGETS.ratio)}`,
    `${((first / calls) * 1e6).toFixed(0)} µs`,
    `${idle.toFixed(2)} s${missed(idle < TARGETS.idleSeconds * Math.max(1, calls / 100_000))}`,
    `${peak.toFixed(0)} MB${missed(peak < TARGETS.peakMegabytes)}`,
  ];
  return `| ${cells.join(" | ")} |`;
}

function positive(flag: string, text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new Error(`Cannot use --${flag} "${text}": it is not a positive whole number`);
  return Number(text);
}

function parseStorageFormat(text: string): StorageFormat {
  const format = STORAGE_FORMATS.find((name) => name === text);
  if (!format) throw new Error(`Cannot use --generation "${text}": choose from ${STORAGE_FORMATS.join(", ")}`);
  return format;
}

const { values } = parseArgs({
  options: {
    calls: { type: "string", default: "100000,1000000" },
    generation: { type: "string", default: STORAGE_FORMATS.join(",") },
    rounds: { type: "string", default: "3" },
    binary: { type: "string" },
  },
});
const sizes = values.calls.split(",").map((text) => positive("calls", text));
const formats = values.generation.split(",").map(parseStorageFormat);
const roundCount = positive("rounds", values.rounds);
const secops = values.binary ? [values.binary] : [process.execPath, SECOPS];

function runRound(scratch: string, format: StorageFormat, calls: number): Round {
  const [state, data] = [join(scratch, "state"), join(scratch, "data")];
  const live = [...secops, "live", state, "--data-dir", data, "--json"];
  rmSync(data, { recursive: true, force: true });
  const round = { baseline: measure([...script("baseline.ts"), state]), first: measure(live), idle: measure(live) };
  expectCalls(round.first, calls);
  expectCalls(round.idle, 0);
  console.error(`${format}, ${calls} calls: scanned in ${round.first.seconds.toFixed(2)} s`);
  return round;
}

const machine = `${cpus().length} × ${cpus()[0]?.model}, ${(totalmem() / 2 ** 30).toFixed(0)} GiB`;
console.log(
  `Bun ${Bun.version}, ${values.binary ? "compiled" : "from source"}, on ${machine}; rounds: ${roundCount}\n`,
);
console.log("| store | calls | baseline | first scan | ratio | a call | idle rerun | peak memory |");
console.log("|---|--:|--:|--:|--:|--:|--:|--:|");
for (const format of formats) {
  for (const calls of sizes) {
    const scratch = mkdtempSync(join(tmpdir(), "secops-bench-"));
    try {
      // The input is generated in another process, since Linux counts a parent's memory towards its child's peak.
      console.error(measure([...script("generate.ts"), join(scratch, "state"), format, `${calls}`]).stdout.trim());
      const rounds = Array.from({ length: roundCount }, () => runRound(scratch, format, calls));
      console.log(row(format, calls, rounds));
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}
