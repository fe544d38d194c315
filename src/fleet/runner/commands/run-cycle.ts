import { collect, publish } from "../cycle.ts";
import { saveCycle } from "../history.ts";
import type { Job } from "../runner.ts";
import type { Outcome } from "./ledger.ts";

/** The `run_cycle` command. */
export async function runCycleCommand({ runner, link, commit }: Job): Promise<Outcome> {
  const cycle = await collect(runner);
  const detail = `cycle ${cycle.sequence}`;
  commit(() => {
    saveCycle(runner.store, cycle);
    return { state: cycle.state, detail };
  });
  return { state: (await publish(runner, link, cycle)).state, detail };
}
