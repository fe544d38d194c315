import { expect, spyOn, test } from "bun:test";
import { h } from "preact";
import type { View } from "../../../src/interfaces/dashboard/page/view.ts";
import { useDom } from "./dom.ts";

const dom = useDom();
const { Banners } = await import("../../../src/interfaces/dashboard/page/shell/banners.tsx");
const { Router } = await import("../../../src/interfaces/dashboard/page/shell/router.tsx");
const { Search } = await import("../../../src/interfaces/dashboard/page/shell/search.tsx");

const VIEWS: View[] = [
  ["/work/:id", ({ id }) => h("p", null, `item ${id}`)],
  ["/work/tasks", () => h("p", null, "tasks")],
  [
    "/system",
    () => {
      throw new Error("broken view");
    },
  ],
];

test.each([
  ["/work/tasks/", "tasks"],
  ["/work/a%2Fb%2525", "item a/b%25"],
  ["/work/%E0%A4", "Not found"],
  ["/work/a/b", "Not found"],
  ["/system", "broken view"],
])("%s shows %s", async (path, text) => {
  using _quiet = spyOn(console, "error").mockImplementation(() => undefined);
  expect((await dom.show(h(Router, { views: VIEWS, path }))).textContent).toContain(text);
});

test("search drops a late answer, and shows names as text", async () => {
  const slow = Promise.withResolvers<object>();
  const hit = (name: string): object => ({ items: [{ id: "asset:x", type: "asset", name }], next_cursor: null });
  dom.answer({
    "/ontology/search": ({ path }: { path: string }) => (path.includes("q=ab") ? hit("<b>new\u202e") : slow.promise),
  });
  const root = await dom.show(h(Search, {}));
  const input = await dom.until(() => root.querySelector("input"));
  for (const text of ["a", "ab"]) {
    input.value = text;
    input.dispatchEvent(new dom.window.Event("input"));
    await dom.until(() => dom.asked.length === text.length);
  }
  await dom.until(() => root.querySelector("[role=option]"));
  const { connection } = await import("../../../src/interfaces/dashboard/page/data/request.ts");
  const before = connection.get();
  slow.resolve(hit("old"));
  await dom.until(() => connection.get() !== before);
  expect(root.querySelector("strong")?.textContent).toBe("<b>new\\u202e");
});

test.each([
  [{ runner_count: 0, silent: [], silent_count: 0 }, "No core has reported yet"],
  [{ runner_count: 2, silent: [], silent_count: 0 }, "2 cores reporting"],
  [
    { runner_count: 9, silent: ["a", "b", "c", "d"], silent_count: 4 },
    "4 of 9 cores have gone silent: a, b, c and 1 more",
  ],
  [new Response("", { status: 502 }), "Whether the cores are reporting is not known"],
])("the hosted view says that it is bounded, and how its cores are (%#)", async (status, text) => {
  dom.answer({ "/control/status": status });
  const root = await dom.show(h(Banners, {}), "/", { server: "edge" });
  await dom.until(() => root.textContent.includes(text));
  expect(root.textContent).toContain("bounded projection");
});
