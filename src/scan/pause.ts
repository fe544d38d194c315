import { setImmediate } from "node:timers/promises";

/** For long work to await between its steps: timers and signals get their turn, and it throws once `signal` has fired. */
export function createAbortablePause(signal: AbortSignal): () => Promise<void> {
  return async () => {
    await setImmediate();
    signal.throwIfAborted();
  };
}
