/** Checks a request's body against its schema. Kept separate from `../schema`, which every command loads. Pure. */

import type { Static, TSchema } from "@sinclair/typebox";
import { Errors, type ValueError } from "@sinclair/typebox/errors";
import { Check } from "@sinclair/typebox/value";
import { type Fault, findWord, isFields, ProblemError, requireObject } from "../mod.ts";
import { cleanText } from "../redact/mod.ts";

const MAX_ERRORS = 20;
const MAX_PATH_LENGTH = 100;

/**
 * Returns the body if it fits the schema. Unless `exact` is set, a word from a fixed list may be in any letter case and
 * use `-` for `_`, and is normalised. Throws `malformed_payload` for anything but an object, and `invalid_request`
 * listing each invalid field.
 */
export function checkBody<Schema extends TSchema>(
  schema: Schema,
  sent: unknown,
  { exact = false } = {},
): Static<Schema> {
  const body = exact ? requireObject(sent) : normaliseWords(schema, requireObject(sent));
  if (Check(schema, body)) return body;
  const faults = new Map<string, Fault>();
  for (const error of Errors(schema, body)) {
    // A path holds the sender's own field names.
    if (!faults.has(error.path))
      faults.set(error.path, { path: cleanText(error.path, MAX_PATH_LENGTH), message: describe(error) });
    if (faults.size >= MAX_ERRORS) break;
  }
  const [first] = faults.values();
  throw new ProblemError("invalid_request", `${first?.path}: ${first?.message}`, [...faults.values()]);
}

/** The words of a `oneOf`, also inside an `orNull`. Empty for any other schema. */
function allowedWords({ anyOf = [] }: TSchema): string[] {
  return anyOf.flatMap((member: TSchema) => (typeof member.const === "string" ? member.const : allowedWords(member)));
}

/** It does not look inside arrays, which only programs send. */
function normaliseWords(schema: TSchema, value: unknown): unknown {
  if (typeof value === "string") return findWord(value, allowedWords(schema)) ?? value;
  if (!isFields(value) || !schema.properties) return value;
  const known = Object.entries<TSchema>(schema.properties).filter(([name]) => Object.hasOwn(value, name));
  return { ...value, ...Object.fromEntries(known.map(([name, field]) => [name, normaliseWords(field, value[name])])) };
}

function describe({ schema, message }: ValueError): string {
  if (typeof schema.const === "string") return `Expected "${schema.const}"`;
  const words = allowedWords(schema);
  return words.length > 0 ? `Expected one of ${words.join(", ")}` : message;
}
