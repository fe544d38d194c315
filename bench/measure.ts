/** The measurements of one process, from its start to its exit. */
export interface Measurement {
  seconds: number;
  /** Peak resident memory, as the kernel reports it. */
  peakMegabytes: number;
  stdout: string;
}

export function measure(command: string[]): Measurement {
  const start = performance.now();
  const child = Bun.spawnSync(command, { stdout: "pipe", stderr: "pipe" });
  const seconds = (performance.now() - start) / 1000;
  if (!child.success) throw new Error(`Cannot measure "${command.join(" ")}": it failed\n${child.stderr}`);
  return { seconds, peakMegabytes: child.resourceUsage.maxRSS / 1e6, stdout: child.stdout.toString() };
}

/** For an even number of values, returns the higher of the middle two. */
export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}
