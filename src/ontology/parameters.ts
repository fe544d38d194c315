/** Parses the parameters of a request. An error names the parameter. */
import { badParameter, findWord, ProblemError, parseTime } from "../base/mod.ts";
import { ENTITY_TYPES, type EntityType } from "../contracts/mod.ts";

export function parseAbsoluteTime(name: string, given: string | undefined): number | undefined {
  const time = given === undefined ? undefined : parseTime(given);
  if (given !== undefined && time === undefined)
    throw badParameter(name, "Expected an RFC 3339 time, such as 2026-01-31T12:00:00Z");
  return time;
}

export function parseEntityType(given: string): EntityType {
  const type = findWord(given, ENTITY_TYPES);
  if (type) return type;
  throw new ProblemError("unknown_entity_type", "type: This is not an entity type", [
    { path: "type", message: `Expected one of ${ENTITY_TYPES.join(", ")}` },
  ]);
}
