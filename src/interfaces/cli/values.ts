import { didYouMean, findWord, foldWord, parseTime, parseTimeOrAge, spanOf, UsageError } from "../../base/mod.ts";

const LAST_PORT = 65_535;
const LONGEST_SPAN_MS = 7 * 86_400_000;
const LAST_TIME = Date.UTC(9999, 11, 31);

/** One of a fixed list of words, in any case and with `-` for `_`. */
export function parseWord<Word extends string>(typed: string, words: readonly Word[], what: string): Word {
  const word = findWord(typed, words);
  if (word !== undefined) return word;
  throw new UsageError(
    `Unknown ${what} "${typed}": it is one of ${words.join(", ")}.${didYouMean(foldWord(typed), words)}`,
  );
}

/** The same, for a flag that takes several with commas between. */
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
  if (port === undefined || port <= LAST_PORT) return port;
  throw new UsageError(`Cannot use "${port}" for --port: it takes 0 to ${LAST_PORT}.`);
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

/** The same for a time to come, where `30d` is so long from now. */
export function parseDeadline(typed: string, flag: string, now = Date.now()): number {
  const span = spanOf(typed);
  const time = span === undefined ? parseTime(typed) : now + span;
  if (time !== undefined && time > now && time <= LAST_TIME) return time;
  const problem =
    time !== undefined && time <= now ? "it is not in the future" : "it takes YYYY-MM-DD or a span (12h, 30d)";
  throw new UsageError(`Cannot use "${typed}" for ${flag}: ${problem}.`);
}

/** A bare number is seconds. */
export function parseSpan(typed: string | undefined, flag: string): number | undefined {
  if (typed === undefined) return undefined;
  const span = spanOf(typed) ?? spanOf(`${typed}s`);
  if (span && span <= LONGEST_SPAN_MS) return span;
  throw new UsageError(`Cannot use "${typed}" for ${flag}: it takes a span from 1s to 7d, such as 30s or 5m.`);
}
