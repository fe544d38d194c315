/** When a running runner asks the edge for commands. Requests cost quota, and commands come in bursts. */

const IDLE_POLL_MS = 150_000;
const ACTIVE_FOR_MS = 600_000;

export interface ClaimSchedule {
  /** True at every poll for a while after a command, and otherwise only now and then. */
  isDue(): boolean;
  noteAsked(results: { origin: string }[]): void;
}

export function createClaimSchedule(now: () => number): ClaimSchedule {
  let [askedAt, activeUntil] = [now(), 0];
  return {
    isDue: () => now() < activeUntil || now() - askedAt >= IDLE_POLL_MS,
    noteAsked(results) {
      askedAt = now();
      if (results.some(({ origin }) => origin === "edge")) activeUntil = askedAt + ACTIVE_FOR_MS;
    },
  };
}
