import { badParameter } from "../../../base/mod.ts";
import type { PageQuery } from "../../../contracts/mod.ts";
import { ONTOLOGY_LIMITS } from "../../../contracts/mod.ts";

const { default: usual, max: most, pages } = ONTOLOGY_LIMITS.page;

/** An item's place in its list, which ascends by two numbers and then a text. */
export type Place = [number, number, string];

export interface Page<Item> {
  items: Item[];
  next_cursor: string | null;
}

export interface Listing<Item> {
  /** The items in order. It may leave out any that come before `after`. */
  items(after: Place | undefined): Iterable<Item>;
  placeOf(item: Item, index: number): Place;
}

/** One page. A cursor names a place and not a count, so that triage between two pages makes neither skip an item. */
export function pageOf<Item>({ items, placeOf }: Listing<Item>, { limit = usual, cursor }: PageQuery): Page<Item> {
  const [page, after] = cursor ? readCursor(cursor) : [0, undefined];
  const taken: Item[] = [];
  let last: Place | undefined;
  let index = 0;
  for (const item of items(after)) {
    const place = placeOf(item, index++);
    if (after && !comesAfter(place, after)) {
      // No cursor of ours leads further, so a made-up one cannot have the whole list read.
      if (index > most * pages) break;
    } else if (taken.length < limit) {
      taken.push(item);
      last = place;
    } else if (page + 1 < pages) {
      return { items: taken, next_cursor: Buffer.from(JSON.stringify([page + 1, last])).toString("base64url") };
    } else break;
  }
  return { items: taken, next_cursor: null };
}

function comesAfter(a: Place, b: Place): boolean {
  // By bytes, as SQLite orders text.
  return (a[0] - b[0] || a[1] - b[1] || Buffer.from(a[2]).compare(Buffer.from(b[2]))) > 0;
}

function readCursor(text: string): [page: number, after: Place] {
  try {
    const [page, [first, second, name]] = JSON.parse(Buffer.from(text, "base64url").toString());
    const isWhole = [page, first, second].every(Number.isSafeInteger) && typeof name === "string";
    if (isWhole && page >= 1 && page < pages) return [page, [first, second, name]];
  } catch {
    // Reported below, like any other text that we did not write.
  }
  throw badParameter("cursor", "Expected the next_cursor of the page before");
}
