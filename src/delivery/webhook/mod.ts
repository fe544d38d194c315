/** Sends one notification to a chat service or a plain webhook. The edge uses it too, so it must stay pure. */

export { sanitiseLine } from "./sanitise.ts";
export {
  MAX_SEPARATE_NOTIFICATIONS,
  readWebhookSettings,
  sendNotification,
  type Webhook,
  type WebhookNotification,
} from "./webhook.ts";
