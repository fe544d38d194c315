import type { GuardState, RunnerStatus } from "../../contracts/mod.ts";

const PROBLEMS: Partial<Record<GuardState, string>> = {
  silent: "calls ran that it did not see",
  failing: "its hook fails",
  broken: "its hook is gone, switched off or untrusted",
};

/** A clause for each of a runner's guards that is not judging. */
export function describeGuardOutages(guards: RunnerStatus["guards"] = []): string[] {
  return guards.flatMap(({ runtime, state }) =>
    PROBLEMS[state] ? `its guard in ${runtime} is not judging: ${PROBLEMS[state]}` : [],
  );
}
