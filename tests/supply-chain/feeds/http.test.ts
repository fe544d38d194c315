import { expect, test } from "bun:test";
import { getJson } from "../../../src/supply-chain/feeds/http.ts";
import { enabledCollectors, type FeedContext, findFeedSource, osvEcosystems } from "../../../src/supply-chain/mod.ts";
import { useMockFeeds } from "./mock.ts";

const feeds = useMockFeeds()();
const WANTED = { path: "x", maxBytes: 1000 };

function context(url = `${feeds.url}/npm`): FeedContext {
  return { store: feeds.store, source: { name: "npm", url: new URL(url) } };
}

test("every collector is off until it is listed or given a URL, and a wrong setting is refused", () => {
  expect(enabledCollectors(feeds.config([]))).toEqual([]);
  expect(findFeedSource(feeds.config(["pypi"]), "npm")).toBeUndefined();
  expect(enabledCollectors(feeds.config(["kev"], { SECOPS_COLLECTORS: "Inventory, KEV," }))).toEqual([
    "inventory",
    "kev",
  ]);
  expect(() => enabledCollectors(feeds.config([], { SECOPS_COLLECTORS: "nvd" }))).toThrow('"nvd" in SECOPS_COLLECTORS');
  expect(() => findFeedSource(feeds.config([], { SECOPS_NPM_URL: "nowhere" }), "npm")).toThrow("SECOPS_NPM_URL");
  expect(osvEcosystems(feeds.config([], { SECOPS_OSV_ECOSYSTEMS: "pypi,go GitHub Actions" }))).toEqual([
    "PyPI",
    "Go",
    "GitHub Actions",
  ]);
});

test.each([
  ["broken_reply", ""],
  ["broken_reply", "<html>"],
  ["too_large", "0".repeat(1001)],
  ["too_large", () => new Response(Bun.gzipSync("0".repeat(100_000)), { headers: { "content-encoding": "gzip" } })],
  ["http_error", () => new Response(null, { status: 500 })],
  ["rate_limited", () => new Response(null, { status: 429 })],
])("a bad response is %s", async (reason, file) => {
  feeds.files.set("/npm/x", file);
  await expect(getJson(context(), WANTED)).rejects.toMatchObject({ reason });
});

test("a response that stalls half way times out", async () => {
  feeds.files.set("/npm/x", () => new Response(new ReadableStream({ start: (body) => body.enqueue("{") })));
  await expect(getJson({ ...context(), timeoutMs: 50 }, WANTED)).rejects.toMatchObject({ reason: "timeout" });
});

test("credentials in a URL are sent, and never shown in an error", async () => {
  const secret = context(`${feeds.url.replace("//", "//me:fake%40pw@")}/npm?key=fake-key`);
  feeds.files.set("/npm/x", ({ headers }: Request) => Response.json(headers.get("authorization")));
  expect(await getJson(secret, WANTED)).toMatchObject({ body: `Basic ${btoa("me:fake@pw")}` });
  feeds.files.set("/npm/x", () => new Response(null, { status: 401 }));
  const message = `Cannot use npm at ${new URL(feeds.url).host}: HTTP 401`;
  await expect(getJson(secret, WANTED)).rejects.toMatchObject({ message });
});

test("Retry-After is kept, so that no later request is made before it", async () => {
  feeds.files.set("/npm/x", () => new Response(null, { status: 429, headers: { "retry-after": "600" } }));
  await expect(getJson(context(), WANTED)).rejects.toThrow("asks us to wait until");
  feeds.requests.length = 0;
  await expect(getJson(context(), WANTED)).rejects.toMatchObject({ reason: "rate_limited" });
  expect(feeds.requests).toEqual([]);
});
