/** A thread of the child that kills it at a cap, since a parser that is stuck gives the main thread no turn. */
import { writeSync } from "node:fs";
import { workerData } from "node:worker_threads";

export interface Caps {
  /** For one input. It is processor time, so a busy machine does not trip it. */
  cpuSeconds: number;
  memoryMib: number;
}

/** For a call that waits for ever without using the processor. */
const WALL_MS = 60_000;
const LOOK_MS = 25;

const { caps, counter } = workerData as { caps: Caps; counter: Int32Array };

function cpuSeconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

function kill(problem: string): void {
  writeSync(1, `${JSON.stringify({ problem })}\n`);
  process.kill(process.pid, "SIGKILL");
}

for (let seen = -1, cpu = 0, wall = 0; ; Bun.sleepSync(LOOK_MS)) {
  const count = Atomics.load(counter, 0);
  if (count !== seen) [seen, cpu, wall] = [count, cpuSeconds(), performance.now()];
  if (cpuSeconds() - cpu > caps.cpuSeconds) kill(`took more than ${caps.cpuSeconds} s of processor time`);
  if (performance.now() - wall > WALL_MS) kill(`did not end in ${WALL_MS / 1000} s`);
  if (process.memoryUsage.rss() > caps.memoryMib * 2 ** 20) kill(`took more than ${caps.memoryMib} MiB`);
}
