/** Checks the parameters of a read. A fault names the parameter. */
import { badParameter, findWord, ProblemError, parseTime } from "../../base/mod.ts";
import { ENTITY_TYPES, type EntityType, ONTOLOGY_LIMITS } from "../../contracts/mod.ts";

export function countOf(
  name: string,
  given: number | undefined,
  { usual, most }: { usual: number; most: number },
): number {
  if (given === undefined) return usual;
  if (Number.isInteger(given) && given >= 1 && given <= most) return given;
  throw badParameter(name, `Expected a whole number from 1 to ${most}`);
}

export function timeOf(name: string, given: string | undefined): number | undefined {
  const time = given === undefined ? undefined : parseTime(given);
  if (given !== undefined && time === undefined)
    throw badParameter(name, "Expected an RFC 3339 time, such as 2026-01-31T12:00:00Z");
  return time;
}

export function entityTypeOf(given: string): EntityType {
  const type = findWord(given, ENTITY_TYPES);
  if (type) return type;
  throw new ProblemError("unknown_entity_type", "type: This is not an entity type", [
    { path: "type", message: `Expected one of ${ENTITY_TYPES.join(", ")}` },
  ]);
}

/** Where a page starts, and how many came before it. */
export interface Cursor<Place> {
  page: number;
  place: Place;
}

/** Reads a cursor whose place has values of these types. */
export function readCursor<Place extends unknown[]>(
  text: string | undefined,
  types: string,
): Cursor<Place> | undefined {
  if (!text) return undefined;
  try {
    const [page, ...place] = JSON.parse(decodeURIComponent(atob(text.replaceAll("-", "+").replaceAll("_", "/"))));
    const inBounds = Number.isInteger(page) && page >= 1 && page < ONTOLOGY_LIMITS.page.pages;
    if (inBounds && place.map((value: unknown) => typeof value).join(" ") === types) return { page, place };
  } catch {
    // Reported below, like any other text that we did not write.
  }
  throw badParameter("cursor", "Expected the next_cursor of the page before");
}

/** The cursor of the page after this one; null past the last page that is served. */
export function nextCursor(current: Cursor<unknown> | undefined, place: readonly (string | number)[]): string | null {
  const page = (current?.page ?? 0) + 1;
  if (page >= ONTOLOGY_LIMITS.page.pages) return null;
  return btoa(encodeURIComponent(JSON.stringify([page, ...place])))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replace(/=+$/, "");
}
