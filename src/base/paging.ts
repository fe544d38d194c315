/** Pages of a listing. A cursor holds the sort key of the last item, so a change between two pages skips no item. */
import { badParameter } from "./problem.ts";

export const PAGE_LIMITS = { default: 25, max: 100, pages: 100 } as const;

export type SortKey = readonly (string | number)[];

export interface PageEnd {
  next_cursor: string | null;
  /** There is more, but this is the last page that is served. A narrower query reaches the rest. */
  truncated?: true;
}

export interface Page<Item> extends PageEnd {
  items: Item[];
}

/** Which page is asked for. */
export interface PageRequest<Key extends SortKey> {
  limit: number;
  /** The key of the last item of the page before. */
  after: Key | undefined;
  /** How many pages came before it. */
  number: number;
}

/** `keyTypes` names the type of each part of the listing's sort key, as in `"number string"`. */
export function parsePageRequest<Key extends SortKey>(
  query: { limit?: number; cursor?: string },
  keyTypes: string,
  sizes: { default: number; max: number } = PAGE_LIMITS,
): PageRequest<Key> {
  const limit = checkCount("limit", query.limit, sizes);
  if (!query.cursor) return { limit, after: undefined, number: 0 };
  const [number, ...after] = decodeCursor(query.cursor);
  const isInBounds =
    typeof number === "number" && Number.isInteger(number) && number >= 1 && number < PAGE_LIMITS.pages;
  if (isInBounds && after.map((part) => typeof part).join(" ") === keyTypes) {
    return { limit, after: after as SortKey as Key, number };
  }
  throw badParameter("cursor", "Expected the next_cursor of the page before");
}

/** `rows` are the first `limit + 1` after the request's key. The extra row shows that another page follows. */
export function toPage<Row, Key extends SortKey>(
  rows: readonly Row[],
  request: PageRequest<Key>,
  keyOf: (row: Row) => Readonly<Key>,
): Page<Row> {
  const items = rows.slice(0, request.limit);
  const last = rows.length > items.length ? items.at(-1) : undefined;
  return { items, ...endPage(request, last === undefined ? undefined : keyOf(last)) };
}

/** `next` is the key after which more follows, if any does. */
export function endPage<Key extends SortKey>({ number }: PageRequest<Key>, next: Readonly<Key> | undefined): PageEnd {
  if (!next) return { next_cursor: null };
  if (number + 1 >= PAGE_LIMITS.pages) return { next_cursor: null, truncated: true };
  const base64 = btoa(encodeURIComponent(JSON.stringify([number + 1, ...next])));
  return { next_cursor: base64.replaceAll("+", "-").replaceAll("/", "_").replace(/=+$/, "") };
}

/** Returns an empty array for a cursor that cannot be decoded. */
function decodeCursor(cursor: string): unknown[] {
  try {
    return [...JSON.parse(decodeURIComponent(atob(cursor.replaceAll("-", "+").replaceAll("_", "/"))))];
  } catch {
    return [];
  }
}

/** A whole number from 1 up, such as a limit or a depth. */
export function checkCount(name: string, given: number | undefined, bounds: { default: number; max: number }): number {
  if (given === undefined) return bounds.default;
  if (Number.isInteger(given) && given >= 1 && given <= bounds.max) return given;
  throw badParameter(name, `Expected a whole number from 1 to ${bounds.max}`);
}
