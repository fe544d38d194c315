import type { Store } from "../../../db/mod.ts";
import { messageOf } from "../../base/mod.ts";
import type { Config } from "../../base/settings/mod.ts";
import { deliverAll } from "../../delivery/mod.ts";
import { ProblemReporter } from "./problem-reporter.ts";
import { WakeTimer } from "./wake-timer.ts";

/** How often to deliver unasked, for retries and for changes that another process did not deliver. */
const RETRY_MS = 30_000;

interface DeliveryLoop {
  /** Requests a delivery. It runs alongside the scans, since a slow SIEM must not delay the next finding. */
  send(): void;
  /** Settles once the signal has fired. */
  done: Promise<void>;
}

export function startDeliveryLoop(
  store: Store,
  config: Config,
  { signal, warn }: { signal: AbortSignal; warn(message: string): void },
): DeliveryLoop {
  const timer = new WakeTimer();
  const problems = new ProblemReporter(warn);

  async function run(): Promise<void> {
    for (;;) {
      timer.wakeWithin(RETRY_MS);
      await timer.wait(0, signal);
      if (signal.aborted) return;
      const report = (message: string): unknown => signal.aborted || problems.add(message);
      await deliverAll(store, config, { warn: report, signal }).catch((error) => report(messageOf(error)));
      problems.endRound();
    }
  }

  return { send: () => timer.wakeWithin(0), done: run() };
}
