/** Reads what a caller typed as forgivingly as the command line does. */
import type { Static, TSchema } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import { badParameter, momentOrAgeOf, objectOf, ProblemError, SecopsError } from "../contracts/mod.ts";
import { cleanText } from "../findings/mod.ts";

/** A time, a date or an age, as epoch milliseconds. */
export function sinceOf(typed: string | undefined, name = "since"): number | undefined {
  if (typed === undefined) return undefined;
  const time = momentOrAgeOf(typed, Date.now());
  if (time !== undefined) return time;
  throw badParameter(name, "Expected an RFC 3339 time, a date, or an age such as 24h");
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
