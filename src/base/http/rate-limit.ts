import { SecopsError } from "../mod.ts";
import type { Caller } from "./bearer-tokens.ts";

const DEFAULT_LIMIT = 6000;
const WINDOW_MS = 60_000;

/** The value of `SECOPS_RATE_LIMIT`: requests a minute for each token, or 0 for no limit. */
export function parseRateLimit(text: string | undefined): number {
  if (!text) return DEFAULT_LIMIT;
  if (/^\d{1,9}$/.test(text.trim())) return Number(text);
  throw new SecopsError(`Cannot use "${text}" for SECOPS_RATE_LIMIT: it takes a whole number, or 0 for no limit`);
}

/**
 * Counts a request, and returns 0 if it may go on, or else the seconds to wait.
 * Only known tokens are counted, so its memory is one window for each.
 */
export function createRateLimiter(perMinute: number, now: () => number): (caller: Caller) => number {
  const windows = new Map<Caller, { start: number; used: number }>();
  return (caller) => {
    if (perMinute === 0) return 0;
    const time = now();
    let window = windows.get(caller);
    // A clock that was set back must not lock a caller out.
    if (!window || time < window.start || time >= window.start + WINDOW_MS) {
      window = { start: time, used: 0 };
      windows.set(caller, window);
    }
    return ++window.used <= perMinute ? 0 : Math.ceil((window.start + WINDOW_MS - time) / 1000);
  };
}
