import { DAY_MS, findWord, parseDuration, SecopsError } from "../mod.ts";
import type { Config } from "./config.ts";

/** How many days each kind of data is kept. Null means forever. */
export type RetentionPeriods = Record<"events" | "logs" | "reports" | "history", number | null>;

export function readRetentionPeriods(config: Config): RetentionPeriods {
  function days(name: `SECOPS_${string}`, defaultDays: number): number | null {
    const typed = config.setting(name)?.trim();
    if (!typed) return defaultDays;
    if (findWord(typed, ["forever"])) return null;
    const period = /^\d+$/.test(typed)
      ? Number(typed)
      : /[dw]$/i.test(typed)
        ? (parseDuration(typed) ?? 0) / DAY_MS
        : 0;
    if (period >= 1) return period;
    throw new SecopsError(`Cannot use "${typed}" for ${name}: it takes days or weeks, such as 90d or 12w, or forever`);
  }
  return {
    events: days("SECOPS_RETAIN_EVENTS", 90),
    logs: days("SECOPS_RETAIN_LOGS", 90),
    reports: days("SECOPS_RETAIN_REPORTS", 90),
    history: days("SECOPS_RETAIN_HISTORY", 365),
  };
}
