import {
  DAY_MS,
  didYouMean,
  findWord,
  MAX_TIME,
  normaliseWord,
  parseDuration,
  parseTime,
  parseTimeOrAge,
  UsageError,
} from "../../base/mod.ts";

const MAX_PORT = 65_535;
const MAX_DURATION_MS = 7 * DAY_MS;

/** Parses one of a fixed list of words, ignoring case and accepting `-` for `_`. `what` names it in the error. */
export function parseWord<Word extends string>(typed: string, words: readonly Word[], what: string): Word {
  const word = findWord(typed, words);
  if (word !== undefined) return word;
  throw new UsageError(
    `Unknown ${what} "${typed}": it is one of ${words.join(", ")}.${didYouMean(normaliseWord(typed), words)}`,
  );
}

/** Like `parseWord`, for a comma-separated list. */
export function parseWords<Word extends string>(
  typed: string | undefined,
  words: readonly Word[],
  what: string,
): Word[] | undefined {
  return typed?.split(",").map((part) => parseWord(part, words, what));
}

export function parseCount(typed: string | undefined, flag: string): number | undefined {
  if (typed === undefined) return undefined;
  if (/^\d{1,15}$/.test(typed)) return Number(typed);
  throw new UsageError(`Cannot use "${typed}" for ${flag}: it takes a whole number, 0 or more.`);
}

export function parsePort(typed: string | undefined): number | undefined {
  const port = parseCount(typed, "--port");
  if (port === undefined || port <= MAX_PORT) return port;
  throw new UsageError(`Cannot use "${port}" for --port: it takes 0 to ${MAX_PORT}.`);
}

/** A date, an RFC 3339 time, or an age such as `24h`, as epoch milliseconds. With no zone it is in UTC. */
export function parseTimeFlag(typed: string | undefined, flag: string, now = Date.now()): number | undefined {
  if (typed === undefined) return undefined;
  const time = parseTimeOrAge(typed, now);
  if (time !== undefined) return time;
  throw new UsageError(
    `Cannot use "${typed}" for ${flag}: it takes a date (2026-03-01), a time (2026-03-01T09:00:00Z) or an age (24h, 7d).`,
  );
}

/** Parses a time in the future: a date, a time, or a duration from now such as `30d`. */
export function parseDeadline(typed: string, flag: string, now = Date.now()): number {
  const durationMs = parseDuration(typed);
  const time = durationMs === undefined ? parseTime(typed) : now + durationMs;
  if (time !== undefined && time > now && time <= MAX_TIME) return time;
  const problem =
    time !== undefined && time <= now ? "it is not in the future" : "it takes YYYY-MM-DD or a duration (12h, 30d)";
  throw new UsageError(`Cannot use "${typed}" for ${flag}: ${problem}.`);
}

/** Parses a duration such as `5m` into milliseconds. A number without a unit is in seconds. */
export function parseDurationFlag(typed: string | undefined, flag: string): number | undefined {
  if (typed === undefined) return undefined;
  const durationMs = parseDuration(typed) ?? parseDuration(`${typed}s`);
  if (durationMs && durationMs <= MAX_DURATION_MS) return durationMs;
  throw new UsageError(`Cannot use "${typed}" for ${flag}: it takes a duration from 1s to 7d, such as 30s or 5m.`);
}
