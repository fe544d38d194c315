import { explainStoreError, type Store } from "../../db/mod.ts";
import { messageOf } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { type Channel, type Drained, type DrainOptions, drain } from "./drain.ts";
import { notifyChannel } from "./notifications.ts";
import { siemChannel } from "./siem/channel.ts";

const BUDGET_MS = 10_000;

export interface DeliverOptions extends DrainOptions {
  warn(message: string): void;
}

/** Sends what is due to the SIEM and the webhook, side by side and for a bounded time. A failure is only a warning. */
export async function deliverAll(
  store: Store,
  config: Config,
  { warn, ...options }: DeliverOptions,
): Promise<Partial<Record<Channel["name"], Drained>>> {
  async function deliver(what: string, open: () => Channel | undefined): Promise<Drained | undefined> {
    try {
      const channel = open();
      if (!channel) return undefined;
      const drained = await drain(store, channel, { budgetMs: BUDGET_MS, ...options });
      const { problem, pending, refused } = drained;
      if (problem && pending > 0) warn(`Cannot deliver ${what} (${pending} waiting): ${problem}`);
      else if (pending > 0) warn(`Delivery of ${what} goes on after the next scan (${pending} waiting)`);
      if (refused > 0) warn(`The SIEM refused ${refused} of the findings. See: siem status`);
      return drained;
    } catch (error) {
      warn(`Cannot deliver ${what}: ${messageOf(explainStoreError(error, store.path))}`);
      return undefined;
    }
  }
  const [notify, siem] = await Promise.all([
    deliver("notifications", () => notifyChannel(store, config)),
    deliver("findings to the SIEM", () => siemChannel(store, config)),
  ]);
  return { notify, siem };
}
