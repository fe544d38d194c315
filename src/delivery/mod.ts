/** Sends new findings to the SIEM and new alerts to the notification webhook, and records what each has received. */

export { deliverAll } from "./deliver-all.ts";
export {
  type DeliveryResult,
  type DeliveryStatus,
  deliverToChannel,
  readDeliveryStatus,
} from "./deliver-to-channel.ts";
export { openNotificationChannel } from "./notification-channel.ts";
export {
  parseCollectorReply,
  readCollectorSettings,
  SIEM_FORMATS,
  type SiemFormat,
} from "./siem/collector.ts";
export { ocsfFinding } from "./siem/ocsf.ts";
export { openSiemChannel, type SiemChannel, type SiemTotals } from "./siem/siem-channel.ts";
export { notifyOfWarnings } from "./warning-notifications.ts";
