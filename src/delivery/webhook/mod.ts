/** Sends one notification to a chat service or a plain webhook. The edge uses it too, so it must stay pure. */

export { sanitiseLine } from "./sanitise.ts";
export {
  MAX_SEPARATE_NOTIFICATIONS as BURST,
  readWebhookSettings as webhookOf,
  sendNotification as notify,
  type Webhook,
  type WebhookNotification as Notice,
} from "./webhook.ts";
