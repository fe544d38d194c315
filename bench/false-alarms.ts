/**
 * Counts the false alarms that `secops live` raises on benign commands, and times very long or deeply nested ones.
 * The method is in docs/internals/measurements.md.
 */
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { exec, type ScriptedSession, startingAt, writeState } from "../src/app/evaluation/mod.ts";
import { atLeast, LIMITS, type Severity, visible } from "../src/base/mod.ts";
import type { Finding } from "../src/contracts/mod.ts";
import { createDetector } from "../src/detection/engine/mod.ts";
import { builtInPolicy, runExample } from "../src/detection/rules/mod.ts";
import { RUNTIME_PROFILES } from "../src/runtimes/mod.ts";
import { measure } from "./measure.ts";

const ROOT = join(import.meta.dir, "..");
const START = Date.UTC(2026, 0, 1);
const SHOWN_LENGTH = 200;

/** The human one-liners include destructive commands, so their findings are printed for review and have no target. */
const DATA_SETS = [
  { path: "../shared/data/benign/agent-commands.jsonl", hasTarget: true },
  { path: "../shared/data/one-liners/human-commands.jsonl", hasTarget: false },
];

/** The target is at most one finding of `minSeverity` or above in every `per` commands. */
const RATES: { minSeverity: Severity; per: number }[] = [
  { minSeverity: "MEDIUM", per: 1000 },
  { minSeverity: "HIGH", per: 3000 },
];

function filled(piece: string): string {
  return piece.repeat(Math.ceil(LIMITS.commandLength / piece.length));
}

function nested(depth: number, open: string, close: string): string {
  return `${open.repeat(depth)}id${close.repeat(depth)}`;
}

const PADDED: Record<string, string> = {
  "1 MiB in one word": `echo ${filled("a")}`,
  "1 MiB of commands": filled("true; "),
  "1 MiB of pipeline": `${filled("cat | ")}cat`,
  "1 MiB of here-document": `cat > notes.txt <<EOF\n${filled("some text\n")}EOF`,
  "1 MiB of open quotes": filled('"$('),
  "20 substitutions deep": nested(20, "echo $(", ")"),
  "10,000 substitutions deep": nested(10_000, "echo $(", ")"),
  "10,000 subshells deep": nested(10_000, "( ", " )"),
  "100 evals deep": nested(100, "eval ", ""),
  "1,000 wrappers deep": nested(1000, "env nohup ", ""),
};

function scan(sessions: ScriptedSession[]): { calls: number; findings: Finding[] } {
  const scratch = mkdtempSync(join(tmpdir(), "secops-bench-"));
  const secops = <T>(...words: string[]): T => {
    const flags = ["--data-dir", join(scratch, "data"), "--json"];
    return JSON.parse(measure([process.execPath, join(ROOT, "cmd/secops.ts"), ...words, ...flags]).stdout);
  };
  try {
    writeState(join(scratch, "state"), sessions, "sqlite");
    const run = secops<{ tool_calls: number; report: string }>("live", join(scratch, "state"));
    return { calls: run.tool_calls, findings: JSON.parse(readFileSync(run.report, "utf8")).findings };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function alarmEvidence({ evidence, rule_details: details }: Finding): Finding["evidence"] {
  const alarmRules = details.filter(({ severity }) => atLeast(severity, "MEDIUM")).map(({ id }) => id);
  return evidence.filter(({ rules }) => rules.some((rule) => alarmRules.includes(rule)));
}

/** Prints the rates and the findings of one data set. Returns false if it misses a target. */
function reportAlarms({ path, hasTarget }: (typeof DATA_SETS)[number]): boolean {
  console.log(`## ${path}\n`);
  if (!existsSync(join(ROOT, path))) {
    console.log("Not measured: the data set is absent.\n");
    return !hasTarget;
  }
  const rows = Bun.JSONL.parse(readFileSync(join(ROOT, path), "utf8")) as { session: string; command: string }[];
  const sessions = Array.from(
    Map.groupBy(rows, (row) => row.session),
    ([id, group]) => ({
      id,
      key: `agent:main:${id}`,
      steps: startingAt(
        START,
        group.map((row) => exec(row.command)),
      ),
    }),
  );
  const { calls, findings } = scan(sessions);
  if (calls !== rows.length) throw new Error(`Cannot trust the scan: it counted ${calls} calls, not ${rows.length}`);

  const alarms = findings.filter(({ severity }) => atLeast(severity, "MEDIUM"));
  for (const finding of alarms) {
    console.log(`${finding.severity}  ${visible(finding.title)}  (session ${finding.session})`);
    for (const { rules, summary } of alarmEvidence(finding)) {
      console.log(`    ${rules.join(", ")}: ${visible(summary.slice(0, SHOWN_LENGTH))}`);
    }
  }
  console.log(
    `\n${calls} commands in ${sessions.length} sessions; ${alarms.flatMap(alarmEvidence).length} are flagged.`,
  );
  const met = RATES.map(({ minSeverity, per }) => {
    const count = findings.filter(({ severity }) => atLeast(severity, minSeverity)).length;
    const rate = (count / calls) * per;
    const isMet = !hasTarget || rate <= 1;
    console.log(`${minSeverity} or above: ${count} findings, ${rate.toFixed(2)} per ${per}${isMet ? "" : " (missed)"}`);
    return isMet;
  });
  console.log();
  return met.every(Boolean);
}

/** Prints how long each padded command takes. Returns false if one is slow or is not reported. */
function reportPadding(): boolean {
  const detector = createDetector(builtInPolicy());
  console.log("## Padded commands\n\n| shape | time | reported as opaque |\n|---|--:|---|");
  const met = Object.entries(PADDED).map(([shape, command]) => {
    const start = performance.now();
    const matches = runExample(detector, command, { profiles: RUNTIME_PROFILES }).flatMap((step) => step.matches);
    const elapsed = performance.now() - start;
    const report = matches.find(({ effect, severity }) => effect.kind === "opaque" && atLeast(severity, "MEDIUM"));
    const time = `${elapsed.toFixed(0)} ms${elapsed < 1000 ? "" : " (missed)"}`;
    console.log(`| ${shape} | ${time} | ${report ? `${report.rule}, ${report.severity}` : "no (missed)"} |`);
    return elapsed < 1000 && report !== undefined;
  });
  return met.every(Boolean);
}

if (![...DATA_SETS.map(reportAlarms), reportPadding()].every(Boolean)) process.exitCode = 1;
