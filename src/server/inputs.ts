/** Reads what a caller typed as forgivingly as the command line does. */
import type { Static, TSchema } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import { badParameter } from "../api/mod.ts";
import { ProblemError, SecopsError } from "../contracts/mod.ts";
import { cleanText } from "../findings/mod.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:\.\d+)?)?)(Z|[+ -]\d\d:\d\d)?)?$/;

/** One of a list of words, in any case and with `-` for `_`. */
export function wordOf<Word extends string>(path: string, typed: unknown, words: readonly Word[]): Word {
  const wanted = typeof typed === "string" ? typed.trim().toLowerCase().replaceAll("-", "_") : undefined;
  const word = words.find((candidate) => candidate.toLowerCase() === wanted);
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

/** A time, a date or an age, as epoch milliseconds. */
export function sinceOf(typed: string | undefined): number | undefined {
  if (typed === undefined) return undefined;
  const [, amount, unit = ""] = /^(\d{1,9})([smhdw])$/.exec(typed.toLowerCase()) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0);
  const [, date, clock = "00:00", zone = "Z"] = TIME.exec(typed.toUpperCase()) ?? [];
  // In a query string an unescaped `+` arrives as a space.
  const time = Date.parse(`${date}T${clock}${zone.replace(" ", "+")}`);
  // `Date` would take the 30th of February for a day in March.
  if (date && !Number.isNaN(time) && new Date(date).toISOString().startsWith(date)) return time;
  throw badParameter("since", "Expected an RFC 3339 time, a date, or an age such as 24h");
}

export function objectOf(body: unknown): Record<string, unknown> {
  if (typeof body === "object" && body !== null && !Array.isArray(body)) return body as Record<string, unknown>;
  const message = "The body must be a JSON object";
  throw new ProblemError("malformed_payload", message, [{ path: "", message }]);
}

export function checked<Schema extends TSchema>(schema: Schema, body: unknown): Static<Schema> {
  const fault = Errors(schema, objectOf(body)).First();
  if (fault) throw badParameter(cleanText(fault.path, 100), fault.message);
  return body;
}

/** Runs a look-up by a typed name. A name that fits no record, or several, is not found. */
export function found<Found>(lookUp: () => Found): Found {
  try {
    return lookUp();
  } catch (error) {
    throw error instanceof SecopsError ? new ProblemError("not_found", cleanText(error.message, 500)) : error;
  }
}
