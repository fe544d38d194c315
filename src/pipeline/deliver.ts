import type { Store } from "../../db/mod.ts";
import type { Config } from "../config/mod.ts";
import type { DeliverOptions } from "../integrations/mod.ts";

/** Tells the SIEM and the webhook what is new. With neither configured, nothing is even loaded. */
export async function deliverNews(store: Store, config: Config, options: DeliverOptions): Promise<void> {
  if (!config.setting("SECOPS_SIEM_URL") && !config.setting("SECOPS_NOTIFY_URL")) return;
  const { deliverAll } = await import("../integrations/mod.ts");
  await deliverAll(store, config, options);
}
