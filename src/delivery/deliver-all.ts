import { explainStoreError, type Store } from "../../db/mod.ts";
import { isWaiting } from "../base/http/mod.ts";
import { messageOf } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import { type Channel, type DeliveryOptions, type DeliveryResult, deliverToChannel } from "./deliver-to-channel.ts";
import { openNotificationChannel } from "./notification-channel.ts";
import { openSiemChannel } from "./siem/siem-channel.ts";
import { notifyOfWarnings } from "./warning-notifications.ts";

const BUDGET_MS = 10_000;

export interface DeliverAllOptions extends DeliveryOptions {
  warn(message: string): void;
}

/** Sends what is due to the SIEM and the webhook, in parallel and within a time limit. A failure is only a warning. */
export async function deliverAll(
  store: Store,
  config: Config,
  { warn, ...options }: DeliverAllOptions,
): Promise<Partial<Record<Channel["name"], DeliveryResult>>> {
  async function deliver(what: string, open: () => Channel | undefined): Promise<DeliveryResult | undefined> {
    try {
      const channel = open();
      if (!channel) return undefined;
      const result = await deliverToChannel(store, channel, { budgetMs: BUDGET_MS, ...options });
      const { problem, pending, refused } = result;
      if (problem && pending > 0) warn(`Cannot deliver ${what} (${pending} waiting): ${problem}`);
      else if (pending > 0) warn(`Delivery of ${what} will continue after the next scan (${pending} waiting)`);
      if (refused > 0) warn(`The SIEM refused ${refused} of the findings. See: siem status`);
      return result;
    } catch (error) {
      warn(`Cannot deliver ${what}: ${messageOf(explainStoreError(error, store.path))}`);
      return undefined;
    }
  }
  /** Alerts go first. While the webhook is backing off from them, the warnings wait too. */
  async function deliverNotifications(): Promise<DeliveryResult | undefined> {
    const result = await deliver("notifications", () => openNotificationChannel(store, config));
    if (result?.retry_at && isWaiting(Date.parse(result.retry_at), Date.now())) return result;
    await notifyOfWarnings(store, config, options.signal).catch((error) => {
      // Without a result, the cause has been reported already.
      if (result) warn(`Cannot notify of a warning: ${messageOf(error)}`);
    });
    return result;
  }
  const [notify, siem] = await Promise.all([
    deliverNotifications(),
    deliver("findings to the SIEM", () => openSiemChannel(store, config)),
  ]);
  return { notify, siem };
}
