/** Sends new findings to the SIEM and new alerts to the notification webhook, and remembers how far each has come. */

export type { DeliverOptions } from "./deliver-all.ts";
export { deliverAll } from "./deliver-all.ts";
export { drain, type Standing, standingOf } from "./drain.ts";
export { notifyChannel } from "./notifications.ts";
export { type SiemChannel, siemChannel } from "./siem/channel.ts";
export { collectorOf, outcomeOf, SIEM_FORMATS } from "./siem/collector.ts";
export { ocsfFinding } from "./siem/ocsf.ts";
