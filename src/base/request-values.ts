/** Parses request parameters as leniently as the command line parses flags. */

import { type Fields, isFields } from "./json.ts";
import { badParameter, ProblemError } from "./problem.ts";
import { atLeast, SEVERITIES, type Severity } from "./severity.ts";
import { findWord } from "./text/words.ts";
import { parseTimeOrAge } from "./time.ts";

/** One of a list of words, in any case and with `-` for `_`. */
export function requireWord<Word extends string>(path: string, typed: unknown, words: readonly Word[]): Word {
  const word = typeof typed === "string" ? findWord(typed, words) : undefined;
  if (word === undefined) throw badParameter(path, `Expected one of ${words.join(", ")}`);
  return word;
}

export function requireWords<Word extends string>(
  path: string,
  typed: string | undefined,
  words: readonly Word[],
): Word[] | undefined {
  return typed === undefined ? undefined : [...new Set(typed.split(",").map((part) => requireWord(path, part, words)))];
}

export function requireObject(body: unknown): Fields {
  if (isFields(body)) return body;
  const message = "The body must be a JSON object";
  throw new ProblemError("malformed_payload", message, [{ path: "", message }]);
}

/** A time, a date or an age, as epoch milliseconds. */
export function parseTimeParameter(path: string, typed: string | undefined, now = Date.now()): number | undefined {
  if (typed === undefined) return undefined;
  const time = parseTimeOrAge(typed, now);
  if (time === undefined) throw badParameter(path, "Expected an RFC 3339 time, a date, or an age such as 24h");
  return time;
}

/** The levels that both of a query's severity filters let through. */
export function parseSeverityFilter(query: { severity?: string; min_severity?: string }): Severity[] {
  const floor = requireWord("min_severity", query.min_severity ?? "INFO", SEVERITIES);
  return (requireWords("severity", query.severity, SEVERITIES) ?? SEVERITIES).filter((level) => atLeast(level, floor));
}
