/** Pushing findings to the SIEM on request, and reporting what has been delivered. */
import { isLoopbackName } from "../base/http/mod.ts";
import { SecopsError } from "../base/mod.ts";
import type { Config } from "../base/settings/mod.ts";
import {
  type DeliveryResult,
  type DeliveryStatus,
  deliverToChannel,
  openNotificationChannel,
  openSiemChannel,
  readDeliveryStatus,
  type SiemFormat,
  type SiemTotals,
} from "../delivery/mod.ts";
import type { App } from "./app.ts";

export interface SiemStatus extends DeliveryStatus, SiemTotals {
  /** The origin of the collector's URL. */
  collector: string;
  format: SiemFormat;
}

export type SiemPush = SiemStatus & DeliveryResult;

/** Each is null when it is not configured. */
export interface DeliveryOverview {
  siem: SiemStatus | null;
  notifications: DeliveryStatus | null;
}

export interface PushOptions {
  /** Overrides `SECOPS_SIEM_FORMAT`. */
  format?: SiemFormat;
  /** Also send the findings that the collector refused earlier. */
  retry?: boolean;
  /** Called if another push has to finish first. */
  onWait?(): void;
}

/** Sends every new or changed finding now, whatever the backoff. Throws if no SIEM is configured. */
export async function pushToSiem({ store, config, warn }: App, options: PushOptions = {}): Promise<SiemPush> {
  const { format, retry, onWait } = options;
  const channel = openSiemChannel(store, config, { format, retry });
  if (!channel) throw new SecopsError(noSiemMessage(config));
  const { protocol, hostname } = new URL(channel.origin);
  if (protocol === "http:" && !isLoopbackName(hostname)) {
    warn(`The token and the findings reach ${hostname} unencrypted. Use https in SECOPS_SIEM_URL.`);
  }
  const result = await deliverToChannel(store, channel, { force: true, onWait });
  return { collector: channel.origin, format: channel.format, ...result, ...channel.readTotals() };
}

export function readDeliveryOverview({ store, config }: App, format?: SiemFormat): DeliveryOverview {
  const siem = openSiemChannel(store, config, { format });
  const webhook = openNotificationChannel(store, config);
  return {
    siem: siem
      ? { collector: siem.origin, format: siem.format, ...readDeliveryStatus(store, siem), ...siem.readTotals() }
      : null,
    notifications: webhook ? readDeliveryStatus(store, webhook) : null,
  };
}

export function noSiemMessage({ dataDir }: Config): string {
  return `No SIEM is configured. Set SECOPS_SIEM_URL to the collector's full URL and SECOPS_SIEM_TOKEN to its token, in the environment or in ${dataDir}/secops.env`;
}
