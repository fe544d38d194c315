/** Kills the child when it exceeds a limit. This runs in its own thread, since a stuck parser blocks the main one. */
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";

export interface Limits {
  /** The limit for one input. It is CPU time, so a busy machine does not trigger it. */
  cpuSeconds: number;
  memoryMib: number;
}

/** Catches a call that hangs without using the CPU. */
const WALL_CLOCK_LIMIT_MS = 60_000;
const POLL_MS = 25;

const { limits, counter } = workerData as { limits: Limits; counter: Int32Array };

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function kill(problem: string): void {
  writeSync(1, `${JSON.stringify({ problem })}\n`);
  process.kill(process.pid, "SIGKILL");
}

for (let seen = -1, cpu = 0, wall = 0; ; Bun.sleepSync(POLL_MS)) {
  const count = Atomics.load(counter, 0);
  if (count !== seen) [seen, cpu, wall] = [count, cpuSeconds(), performance.now()];
  if (cpuSeconds() - cpu > limits.cpuSeconds) kill(`took more than ${limits.cpuSeconds} s of processor time`);
  if (performance.now() - wall > WALL_CLOCK_LIMIT_MS) kill(`did not end in ${WALL_CLOCK_LIMIT_MS / 1000} s`);
  if (process.memoryUsage.rss() > limits.memoryMib * 2 ** 20) kill(`took more than ${limits.memoryMib} MiB`);
}
