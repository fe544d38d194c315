import { type Fields, fieldsOf, isFields, parseJson } from "../../../base/mod.ts";
import { readLiteral } from "./literal.ts";

/** A call's arguments, from an object or from JSON text. The text may be cut short by an interrupted stream. */
export function parseArguments(value: unknown): Fields {
  if (typeof value !== "string") return fieldsOf(value);
  const parsed = parseJson(value);
  return isFields(parsed) ? parsed : fieldsOf(readLiteral({ text: value, at: 0 }));
}
