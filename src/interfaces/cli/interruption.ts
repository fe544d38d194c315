import { setImmediate } from "node:timers/promises";

/**
 * Until it is disposed, SIGINT and SIGTERM run `cleanUp` before they end the process as usual. The work in between must
 * let the event loop run often, or they would have to wait.
 */
export function cleanUpOnSignal(cleanUp: () => void): AsyncDisposable {
  function stopListening(): void {
    process.off("SIGINT", stop).off("SIGTERM", stop);
  }
  function stop(signal: NodeJS.Signals): void {
    stopListening();
    cleanUp();
    process.kill(process.pid, signal);
  }
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return {
    async [Symbol.asyncDispose]() {
      // A signal that has arrived and is not yet handled would be lost.
      await setImmediate();
      stopListening();
    },
  };
}
