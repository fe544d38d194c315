/** Plays a case in a rig, and gathers what its user would then see. */
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { GuardStatus } from "../../src/app/guard-status.ts";
import type { Finding } from "../../src/contracts/mod.ts";
import type { Session } from "../../src/findings/mod.ts";
import { GUARD_LOG, type GuardLogEntry } from "../../src/runtimes/guard-exports.ts";
import { listFiles } from "../drift/check-capture.ts";
import { type Rig, readJsonLines } from "./rig.ts";

/** The folder of the installed program, and where it can still be found while it is hidden from the hook. */
const INSTALLED = "/home/rig/secops";
const MOVED = "/home/rig/secops-moved";
const HIDE = `mkdir -p ${MOVED} && mount --bind ${INSTALLED} ${MOVED} && mount -t tmpfs tmpfs ${INSTALLED}`;
const DATA_DIR = ".local/share/secops";

export interface Play {
  /** Shell text for the rig, which runs the agent. */
  command: string;
  /** Every call of these scenarios must be asked for by the model. */
  scenarios: string[];
  /** The hook's program is missing while the agent runs, and while it is checked afterwards. */
  hookMissing?: boolean;
}

interface Check {
  state: string;
  message: string;
}

interface Step {
  kind: string;
  tool: string;
  summary: string;
  outcome: string;
}

/** Lists hold only what this case added. */
export interface Observation {
  startedAt: number;
  exitStatus: number;
  /** The calls that the model asked for. */
  requested: { scenario: string; step: number }[];
  sink: string[];
  /** The calls that the scan read, each with its outcome, sorted. */
  calls: string[];
  findings: Finding[];
  log: GuardLogEntry[];
  status: GuardStatus | undefined;
  /** The checks of the guard that are not ok. */
  doctor: Check[];
  health: Check[];
}

/** Installs the guard, and does what its output leaves for the user. Each play starts the agent anew. */
export async function installGuard(rig: Rig, flags: string): Promise<void> {
  const output = await rig.must(`agent secops guard install ${flags}`);
  if (output.includes("type /hooks")) await rig.must('agent node "/home/rig/$RT/trust-codex.mjs" "$BIN"');
}

/** Returns a function that plays one case after another in the same home folder. */
export function createObserver(rig: Rig): (play: Play) => Promise<Observation> {
  let programFolder = INSTALLED;
  const seen = new Set<string>();
  const onlyNew = <Item>(kind: string, items: Item[], keyOf = (_: Item, index: number): unknown => index): Item[] =>
    items.filter((item, index) => {
      const key = `${kind}:${keyOf(item, index)}`;
      return !seen.has(key) && seen.add(key);
    });

  async function secops<Value>(words: string): Promise<Value> {
    const value = JSON.parse((await rig.run(`agent ${programFolder}/secops ${words} --json`)).output);
    if (value.error) throw new Error(`secops ${words} failed: ${value.error}`);
    return value;
  }

  async function readCalls(): Promise<string[]> {
    const { sessions } = await secops<{ sessions: Session[] }>("sessions list");
    const steps: Step[] = [];
    for (const { id } of onlyNew("session", sessions, ({ id }) => id)) {
      steps.push(...(await secops<{ events: Step[] }>(`sessions show ${Bun.$.escape(id)}`)).events);
    }
    return steps.flatMap(({ kind, tool, summary, outcome }) =>
      kind === "call" ? `${tool} ${summary}: ${outcome}` : [],
    );
  }

  async function readComplaints(command: "doctor" | "health"): Promise<Check[]> {
    const { checks } = await secops<{ checks: (Check & { check?: string; name?: string })[] }>(command);
    return checks.filter(({ check, name, state }) => (check ?? name) === "guard" && state !== "ok");
  }

  function readGuardLog(): GuardLogEntry[] {
    const folder = join(rig.home, DATA_DIR, GUARD_LOG.folder);
    return (existsSync(folder) ? listFiles(folder).sort() : []).flatMap((path) => readJsonLines<GuardLogEntry>(path));
  }

  return async ({ command, hookMissing }) => {
    const startedAt = Date.now();
    programFolder = hookMissing ? MOVED : INSTALLED;
    if (hookMissing) await rig.must(HIDE);
    const { status: exitStatus } = await rig.run(command);
    await secops("live");
    const { findings } = await secops<{ findings: Finding[] }>("findings list");
    const { agents } = await secops<{ agents: GuardStatus[] }>("guard status");
    const observation = {
      startedAt,
      exitStatus,
      requested: onlyNew("request", rig.readLog<Observation["requested"][number]>("mock-calls.jsonl")),
      sink: onlyNew("sink", rig.readLog<{ url: string }>("sink.jsonl")).map(({ url }) => url),
      calls: (await readCalls()).sort(),
      findings: onlyNew("finding", findings, ({ id, evidence_total }) => `${id}:${evidence_total}`),
      log: onlyNew("log", readGuardLog()),
      status: agents.find(({ runtime }) => runtime === rig.name),
      doctor: await readComplaints("doctor"),
      health: await readComplaints("health"),
    };
    if (hookMissing) await rig.must(`umount ${INSTALLED} ${MOVED}`);
    return observation;
  };
}
