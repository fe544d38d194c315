/** Kills a process partway through its work. Progress is measured in CPU time, so machine load does not affect it. */
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import type { RunningProcess } from "./machine.ts";

/** Ignores the standard streams, which are sockets here and would otherwise match the prefix `socket:`. */
function hasOpen(pid: number, path: string): boolean {
  const targetOf = (fd: string): string => readlinkSync(`/proc/${pid}/fd/${fd}`);
  const standard = ["0", "1", "2"].map(targetOf);
  const open = readdirSync(`/proc/${pid}/fd`).map(targetOf);
  return open.some((target) => target.startsWith(path) && !standard.includes(target));
}

/** The CPU time that the main thread has used, in microseconds. */
function cpuMicroseconds(pid: number): number {
  return Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1000;
}

export interface KillOptions {
  /** Work is counted once the process opens a file with this path prefix, so that start-up is left out. */
  from: string;
  /** Send SIGKILL after this many microseconds of CPU time. */
  killAfter?: number;
  /** A server that the process waits for. Its CPU time is added to the process's. */
  peer?: RunningProcess;
  /** For a server, which does not exit by itself: resolves when its work is done. */
  done?: Promise<unknown>;
}

/** Returns the CPU time that was counted, and whether the process was killed before it finished. */
export async function trackAndKill(
  victim: RunningProcess,
  options: KillOptions,
): Promise<{ work: number; killed: boolean }> {
  const { from, peer, killAfter = Infinity, done = victim.ended } = options;
  const { pid } = victim.process;
  const spent = (): number => cpuMicroseconds(pid) + (peer ? cpuMicroseconds(peer.process.pid) : 0);
  let [isDone, work] = [false, 0];
  let began: number | undefined;
  done.then(() => {
    isDone = true;
  });
  for (; !isDone; await Bun.sleep(1)) {
    try {
      if (began === undefined && hasOpen(pid, from)) began = spent();
      if (began === undefined) continue;
      work = spent() - began;
    } catch {
      // The process closed a file or exited while /proc was being read.
      continue;
    }
    if (work < killAfter) continue;
    victim.process.kill("SIGKILL");
    return { work, killed: (await victim.ended).signal === "SIGKILL" };
  }
  return { work, killed: false };
}
