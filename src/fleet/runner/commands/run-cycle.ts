import { collectCycle, publishCycle } from "../cycle.ts";
import { saveCycle } from "../history.ts";
import type { CommandJob } from "../runner.ts";
import type { CommandOutcome } from "./ledger.ts";

/** The `run_cycle` command. */
export async function runCycleCommand({ runner, connection, commit }: CommandJob): Promise<CommandOutcome> {
  const cycle = await collectCycle(runner);
  const detail = `cycle ${cycle.sequence}`;
  commit(() => {
    saveCycle(runner.store, cycle);
    return { state: cycle.state, detail };
  });
  return { state: (await publishCycle(runner, connection, { cycle })).state, detail };
}
