import { expect, test } from "bun:test";
import { parsePageRequest, toPage } from "../../src/base/mod.ts";

function walk(total, limit) {
  const all = Array.from({ length: total }, (_, n) => ({ n, name: `Größe ${n}` }));
  const pages = [];
  let cursor = "";
  do {
    const request = parsePageRequest({ limit, cursor }, "number string");
    const rows = all.filter(({ n }) => n > (request.after?.[0] ?? -1)).slice(0, request.limit + 1);
    pages.push(toPage(rows, request, ({ n, name }) => [n, name]));
    cursor = pages.at(-1).next_cursor;
  } while (cursor);
  return { all, pages, items: pages.flatMap((page) => page.items) };
}

test.each([0, 2, 3, 200])("pages of two give each of %d items once, and are not truncated", (total) => {
  const { all, pages, items } = walk(total, 2);
  expect(items).toEqual(all);
  expect(pages.filter((page) => "truncated" in page)).toEqual([]);
});

test("the last page that is served says so when more follows", () => {
  const { pages, items } = walk(201, 2);
  expect(items).toHaveLength(200);
  expect(pages.map((page) => page.truncated)).toEqual([...Array(99).fill(undefined), true]);
});

test.each(["x", "%", btoa("null"), btoa('[1,"a"]'), btoa("[0,1]"), btoa("[100,1]"), btoa("[1,1,1]")])(
  "the cursor %s is refused",
  (cursor) => {
    expect(() => parsePageRequest({ cursor }, "number")).toThrow("cursor: Expected the next_cursor");
  },
);
