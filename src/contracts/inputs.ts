/** Reads what a caller sent as forgivingly as the command line does. */

import { type Fields, isFields } from "./json.ts";
import { badParameter, ProblemError } from "./problem.ts";
import { findWord } from "./words.ts";

/** One of a list of words, in any case and with `-` for `_`. */
export function wordOf<Word extends string>(path: string, typed: unknown, words: readonly Word[]): Word {
  const word = typeof typed === "string" ? findWord(typed, words) : undefined;
  if (word === undefined) throw badParameter(path, `Expected one of ${words.join(", ")}`);
  return word;
}

export function wordsOf<Word extends string>(
  path: string,
  typed: string | undefined,
  words: readonly Word[],
): Word[] | undefined {
  return typed === undefined ? undefined : [...new Set(typed.split(",").map((part) => wordOf(path, part, words)))];
}

export function objectOf(body: unknown): Fields {
  if (isFields(body)) return body;
  const message = "The body must be a JSON object";
  throw new ProblemError("malformed_payload", message, [{ path: "", message }]);
}
