import { beforeAll, expect, test } from "bun:test";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { exec, type ScriptedSession, writeState } from "../../src/app/evaluation/mod.ts";
import type { LiveRun } from "../../src/scan/mod.ts";
import { CAN_MOUNT, comparable, exitOf, type Machine, useMachines, withMounts } from "./harness.ts";
import { INCIDENT, session } from "./stories.ts";

const SEED = 9;
const SESSIONS = 40;
const ORDINARY_CALLS = 96;
const CALLS = SESSIONS * (ORDINARY_CALLS + 4);

const newMachine = useMachines();
const reference = newMachine();
const LIVE = ["live", reference.state, "--json"];

/** How long an undisturbed run works after it has made its store, so that kills can be spread over that time. */
let workMs = 0;

function busySession(index: number): ScriptedSession {
  const work = Array.from({ length: ORDINARY_CALLS }, (_, n) => exec(`grep -rn "case ${n}" src/part-${index} | head`));
  return session(`busy-${index}`, [...INCIDENT.slice(0, 3), ...work, ...INCIDENT.slice(3)]);
}

/** Starts a scan, and returns once it has made its store. */
async function startScan(machine: Machine): Promise<Bun.Subprocess<"ignore", "pipe", "pipe">> {
  const child = machine.spawn(LIVE);
  while (child.exitCode === null && !existsSync(join(machine.data, "secops.db"))) await Bun.sleep(1);
  return child;
}

beforeAll(async () => {
  const sessions = Array.from({ length: SESSIONS }, (_, index) => busySession(index));
  writeState(join(reference.state, "old"), sessions.slice(0, SESSIONS / 2), "jsonl");
  writeState(join(reference.state, "new"), sessions.slice(SESSIONS / 2), "sqlite");
  const child = await startScan(reference);
  const start = performance.now();
  await exitOf(child);
  workMs = performance.now() - start;
});

/** Finishes the scan, and expects all to be as if nothing had disturbed it. */
async function expectComplete(machine: Machine): Promise<void> {
  await machine.scan(reference.state);
  expect(machine.findings()).toHaveLength(SESSIONS);
  expect(comparable(machine.findings())).toEqual(comparable(reference.findings()));
  expect(machine.findings().filter(({ history }) => history.filter(isCreation).length !== 1)).toEqual([]);
  const { stored, replayed } = machine.storedCalls();
  expect([stored, replayed.length, new Set(replayed).size]).toEqual([CALLS, CALLS, CALLS]);
}

function isCreation({ action }: { action: string }): boolean {
  return action === "created";
}

test("kill -9 at any moment loses nothing and duplicates nothing", async () => {
  const rounds = Number(process.env.KILL_ROUNDS ?? 4);
  const jitters = Array.from({ length: rounds }, (_, round) => Bun.hash.crc32(`${round}`, SEED) % 1000);
  // The first comes while the store is being set up; the others fall one into each equal part of the run.
  const moments = [0, ...jitters.map((jitter, round) => (round + jitter / 1000) / rounds)];
  let killed = 0;
  for (const moment of moments) {
    const machine = newMachine();
    const child = await startScan(machine);
    await Bun.sleep(workMs * moment);
    child.kill("SIGKILL");
    if ((await exitOf(child)).code === null) killed++;
    await expectComplete(machine);
  }
  expect(killed).toBeGreaterThan(0);
});

test.each([300, 3000])("a disk that is full at %d KiB fails the run, and the next one recovers", async (size) => {
  const machine = newMachine();
  const disk = join(machine.root, "disk");
  mkdirSync(disk);
  // What was written is then moved to a disk with room. Without mounts, a limit on each file's size stands in.
  const wrapper = CAN_MOUNT
    ? withMounts(`mount -t tmpfs -o size=${size}k tmpfs "${disk}"
        trap 'cp -a "${disk}/data" "${machine.data}"' EXIT
        SECOPS_DATA_DIR="${disk}/data" "$@"`)
    : ["sh", "-c", `trap "" XFSZ; ulimit -f ${size}; exec "$@"`, "sh"];

  const { code, stderr } = await exitOf(machine.spawn(LIVE, wrapper));
  expect(code).toBe(1);
  expect(stderr).toMatch(/disk|space|too large/i);
  expect(stderr).not.toMatch(/^\s+at .*:\d+/m);
  await expectComplete(machine);
});

test("two runs at once count each call and each finding once", async () => {
  const machine = newMachine();
  const runs = await Promise.all([machine.live(reference.state), machine.live(reference.state)]);
  const sum = (count: (run: LiveRun) => number): number => runs.reduce((total, run) => total + count(run), 0);
  expect([sum((run) => run.tool_calls), sum((run) => run.new_findings)]).toEqual([CALLS, SESSIONS]);
  await expectComplete(machine);
  expect((await machine.run("audit", "verify")).code).toBe(0);
});
