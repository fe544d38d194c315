/** The source of every claim that a runner syncs. */
export function runnerSource(runner: string): string {
  return `runner:${runner}`;
}
