/** Sending to an address that the user configured: one bounded POST, backoff, and notifications. Pure. */
export { backoffMs, isWaiting } from "./backoff.ts";
export { inertLine } from "./inert-line.ts";
export { type Outcome, outcomeOfError, outcomeOfStatus } from "./outcome.ts";
export { httpUrlOf, loginOf, PostError, type PostOptions, post, type Reply } from "./post.ts";
export { BURST, type Notice, notify, type Webhook, webhookOf } from "./webhook.ts";
