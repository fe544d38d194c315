import type { Store } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { deliverAll } from "../../delivery/mod.ts";
import { Alarm } from "./alarm.ts";
import { Problems } from "./change-feed.ts";

/** For retries, and for triage that was done elsewhere. */
const RETRY_MS = 30_000;

interface Courier {
  /** Asks for a delivery, which runs beside the scans: a slow SIEM must not hold up the next finding. */
  send(): void;
  /** Settles once the signal has fired. */
  done: Promise<void>;
}

export function startCourier(
  store: Store,
  config: Config,
  { signal, warn }: { signal: AbortSignal; warn(message: string): void },
): Courier {
  const alarm = new Alarm();
  const problems = new Problems(warn);

  async function run(): Promise<void> {
    for (;;) {
      alarm.within(RETRY_MS);
      await alarm.wait(0, signal);
      if (signal.aborted) return;
      const tell = (message: string): unknown => signal.aborted || problems.add(message);
      await deliverAll(store, config, { warn: tell, signal }).catch((error) => tell(messageOf(error)));
      problems.endRound();
    }
  }

  return { send: () => alarm.within(0), done: run() };
}
