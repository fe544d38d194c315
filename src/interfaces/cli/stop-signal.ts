/** Resolves at the first SIGINT or SIGTERM. A second signal has its default effect, and ends the process at once. */
export function waitForStopSignal(): Promise<void> {
  return new Promise((resolve) => {
    function stop(): void {
      process.off("SIGINT", stop).off("SIGTERM", stop);
      resolve();
    }
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}
