import { setImmediate } from "node:timers/promises";

/**
 * Returns a function for long work to await between steps. It lets timers and signals run, and throws once `signal` has
 * fired.
 */
export function createAbortablePause(signal: AbortSignal): () => Promise<void> {
  return async () => {
    await setImmediate();
    signal.throwIfAborted();
  };
}
