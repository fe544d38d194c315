/** Runs a command in its own process group, and kills the whole group when the run ends. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cleanText } from "../../../../base/redact/mod.ts";

const MAX_CAPTURED_BYTES = 64 * 1024;
/** Leaves room for the first line, so that the whole text fits in an action's result. */
const MAX_OUTPUT_LENGTH = 3800;
/** How long to wait for a pipe that a process outside the group holds open. */
const DRAIN_MS = 1000;
/** A shell script that kills the group when its input closes, which happens however this process dies. */
const WATCHDOG = 'read -r _; kill -s KILL -- "-$1"';

interface Limits {
  cwd: string;
  env: Record<string, string>;
  seconds: number;
}

/** Returns how the command ended, and the redacted start of its output. Throws only if it could not be started. */
export async function runWithLimits([program = "", ...args]: string[], { cwd, env, seconds }: Limits): Promise<string> {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "watchdog", String(pid)], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // If the watchdog cannot start, the time limit is still enforced for as long as this process runs.
  watchdog.on("error", () => {});

  const chunks: Buffer[] = [];
  let bytes = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk: Buffer) => {
      if (bytes < MAX_CAPTURED_BYTES) chunks.push(chunk);
      bytes += chunk.length;
    });
  }
  let timedOut = false;
  const limit = setTimeout(() => {
    timedOut = true;
    killGroup(pid);
  }, seconds * 1000);
  const closed = once(child, "close");
  const [code, signal] = await once(child, "exit");
  clearTimeout(limit);
  killGroup(pid);
  watchdog.kill("SIGKILL");
  await Promise.race([closed, once(AbortSignal.timeout(DRAIN_MS), "abort")]);
  child.stdout.destroy();
  child.stderr.destroy();

  const ended = signal ? `was ended by ${signal}` : `exited with status ${code}`;
  const ending = timedOut ? `was killed at its time limit of ${seconds} s` : ended;
  const output = cleanText(Buffer.concat(chunks).toString().trimEnd(), MAX_OUTPUT_LENGTH);
  return `The sandbox ${ending}. ${bytes === 0 ? "It printed nothing" : `It printed ${bytes} bytes:\n${output}`}`;
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // Every process in the group has already ended.
  }
}
