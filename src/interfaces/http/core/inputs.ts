/** Reads what a caller typed as forgivingly as the command line does. */
import type { Static, TSchema } from "@sinclair/typebox";
import { Errors } from "@sinclair/typebox/errors";
import { badParameter, objectOf, ProblemError, SecopsError } from "../../../base/mod.ts";
import { cleanText } from "../../../base/redact/mod.ts";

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
