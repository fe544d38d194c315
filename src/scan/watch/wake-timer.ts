/** Wakes a loop at the earliest of the requested times. It uses the monotonic clock, which cannot be set back. */
export class WakeTimer {
  #dueAt = Number.POSITIVE_INFINITY;
  #reset: (() => void) | undefined;

  /** A later request never postpones an earlier one, so a steady stream of requests cannot starve the loop. */
  wakeWithin(ms: number): void {
    const at = performance.now() + ms;
    if (at >= this.#dueAt) return;
    this.#dueAt = at;
    this.#reset?.();
  }

  /** Resolves at the requested time, but no sooner than `restMs` from now. It also resolves when `signal` fires. */
  wait(restMs: number, signal: AbortSignal): Promise<void> {
    const earliest = performance.now() + restMs;
    return new Promise((resolve) => {
      let timer: Timer | undefined;
      const wake = (): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", wake);
        this.#dueAt = Number.POSITIVE_INFINITY;
        this.#reset = undefined;
        resolve();
      };
      this.#reset = () => {
        clearTimeout(timer);
        const delay = Math.max(this.#dueAt, earliest) - performance.now();
        if (Number.isFinite(delay)) timer = setTimeout(wake, Math.max(0, delay));
      };
      signal.addEventListener("abort", wake);
      if (signal.aborted) wake();
      else this.#reset();
    });
  }
}
