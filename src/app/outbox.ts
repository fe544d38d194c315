/** What an operator can do about the runner's outbox. The runner itself does the sending. */
import { resendAll, retrySetAside } from "../fleet/runner/mod.ts";
import type { App } from "./app.ts";

/** Queues the entries that were set aside again, and ends the backoff. Returns how many entries it queued. */
export function retryOutbox(app: App): Promise<number> {
  return app.write(() => retrySetAside(app.store));
}

/** Makes the runner's next cycle send the whole projection again. */
export function resendProjection(app: App): Promise<void> {
  return app.write(() => resendAll(app.store));
}
