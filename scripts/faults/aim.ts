/** Kills a process part of the way through its work. Progress is its CPU time, so a busy machine spoils no aim. */
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import type { Started } from "./machine.ts";

/** The standard streams do not count: ours are sockets. */
function hasOpen(pid: number, path: string): boolean {
  const targetOf = (fd: string): string => readlinkSync(`/proc/${pid}/fd/${fd}`);
  const standard = ["0", "1", "2"].map(targetOf);
  const open = readdirSync(`/proc/${pid}/fd`).map(targetOf);
  return open.some((target) => target.startsWith(path) && !standard.includes(target));
}

/** Of the main thread, in microseconds. */
function cpuOf(pid: number): number {
  return Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1000;
}

export interface Watch {
  /** The work counts from when the process has a file open whose path starts so. Before that it is starting up. */
  from: string;
  /** Microseconds of work after which it gets SIGKILL. */
  killAfter?: number;
  /** A server that it waits for, whose work counts as its own. */
  peer?: Started;
  /** For a server: when its work is over. */
  over?: Promise<unknown>;
}

/** Returns how much work was seen, and whether it was the kill that ended the process. */
export async function watch(victim: Started, options: Watch): Promise<{ work: number; killed: boolean }> {
  const { from, peer, killAfter = Infinity, over = victim.ended } = options;
  const { pid } = victim.process;
  const spent = (): number => cpuOf(pid) + (peer ? cpuOf(peer.process.pid) : 0);
  let [isOver, work] = [false, 0];
  let began: number | undefined;
  over.then(() => {
    isOver = true;
  });
  for (; !isOver; await Bun.sleep(1)) {
    try {
      if (began === undefined && hasOpen(pid, from)) began = spent();
      if (began === undefined) continue;
      work = spent() - began;
    } catch {
      // It has just closed a file, or ended.
      continue;
    }
    if (work < killAfter) continue;
    victim.process.kill("SIGKILL");
    return { work, killed: (await victim.ended).signal === "SIGKILL" };
  }
  return { work, killed: false };
}
