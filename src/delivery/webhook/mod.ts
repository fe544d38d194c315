/** One notification, in the shape that each chat service takes. The edge sends these too. Pure. */

export { inertLine } from "./inert-line.ts";
export { BURST, type Notice, notify, type Webhook, webhookOf } from "./webhook.ts";
