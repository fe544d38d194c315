import { expect, spyOn, test } from "bun:test";
import { h } from "preact";
import type { Route } from "../../../src/interfaces/dashboard/page/route.ts";
import { useDom } from "./dom.ts";

const dom = useDom();
const { StatusBanners } = await import("../../../src/interfaces/dashboard/page/shell/status-banners.tsx");
const { Router } = await import("../../../src/interfaces/dashboard/page/shell/router.tsx");
const { GlobalSearch } = await import("../../../src/interfaces/dashboard/page/shell/global-search.tsx");

const ROUTES: Route[] = [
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
  expect((await dom.render(h(Router, { routes: ROUTES, path }))).textContent).toContain(text);
});

test("search drops a late response, and shows names as text", async () => {
  const slow = Promise.withResolvers<object>();
  const hit = (name: string): object => ({ items: [{ id: "asset:x", type: "asset", name }], next_cursor: null });
  dom.stubApi({
    "/ontology/search": ({ path }: { path: string }) => (path.includes("q=ab") ? hit("<b>new\u202e") : slow.promise),
  });
  const root = await dom.render(h(GlobalSearch, {}));
  const input = await dom.waitFor(() => root.querySelector("input"));
  for (const text of ["a", "ab"]) {
    input.value = text;
    input.dispatchEvent(new dom.window.Event("input"));
    await dom.waitFor(() => dom.requests.length === text.length);
  }
  await dom.waitFor(() => root.querySelector("[role=option]"));
  const { connection } = await import("../../../src/interfaces/dashboard/page/data/api.ts");
  const before = connection.get();
  slow.resolve(hit("old"));
  await dom.waitFor(() => connection.get() !== before);
  expect(root.querySelector("strong")?.textContent).toBe("<b>new\\u202e");
});

test.each([
  [{ runner_count: 0, silent: [], silent_count: 0 }, "No machine has reported yet"],
  [{ runner_count: 2, silent: [], silent_count: 0 }, "2 machines reporting"],
  [
    { runner_count: 9, silent: ["a", "b", "c", "d"], silent_count: 4 },
    "4 of 9 machines have stopped reporting: a, b, c and 1 more",
  ],
  [new Response("", { status: 502 }), "Could not check which machines are reporting"],
])("the hosted view says that it has only summaries, and which machines are reporting (%#)", async (status, text) => {
  dom.stubApi({ "/control/status": status });
  const root = await dom.render(h(StatusBanners, {}), "/", { server: "edge" });
  await dom.waitFor(() => root.textContent.includes(text));
  expect(root.textContent).toContain("shows summaries only");
});
