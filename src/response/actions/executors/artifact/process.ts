/** Runs a command in a process group of its own, none of which outlives the run. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cleanText } from "../../../../base/redact/mod.ts";

const KEPT_BYTES = 64 * 1024;
/** With its first line, it fits in an action's result. */
const SHOWN = 3800;
/** How long to wait for a pipe that a process outside the group holds open. */
const DRAIN_MS = 1000;
/** Its input closes when we die, however that happens. */
const WATCHDOG = 'read -r _; kill -s KILL -- "-$1"';

interface Limits {
  cwd: string;
  env: Record<string, string>;
  seconds: number;
}

/** How it ended, and the redacted start of its output. Throws only if it could not be started. */
export async function runBounded([program = "", ...args]: string[], { cwd, env, seconds }: Limits): Promise<string> {
  const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const { pid } = child;
  if (pid === undefined) throw (await once(child, "error"))[0];
  const watchdog = spawn("/bin/sh", ["-c", WATCHDOG, "watchdog", String(pid)], {
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  // Without it the time limit still holds for as long as we live.
  watchdog.on("error", () => {});

  const chunks: Buffer[] = [];
  let bytes = 0;
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk: Buffer) => {
      if (bytes < KEPT_BYTES) chunks.push(chunk);
      bytes += chunk.length;
    });
  }
  let isLate = false;
  const limit = setTimeout(() => {
    isLate = true;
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
  const ending = isLate ? `was killed at its time limit of ${seconds} s` : ended;
  const output = cleanText(Buffer.concat(chunks).toString().trimEnd(), SHOWN);
  return `The sandbox ${ending}. ${bytes === 0 ? "It printed nothing" : `It printed ${bytes} bytes:\n${output}`}`;
}

function killGroup(leader: number): void {
  try {
    process.kill(-leader, "SIGKILL");
  } catch {
    // Nothing of it is left.
  }
}
