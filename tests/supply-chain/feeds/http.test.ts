import { expect, test } from "bun:test";
import { getJson } from "../../../src/supply-chain/feeds/http.ts";
import { enabledCollectors, osvEcosystems, sourceOf, type Visit } from "../../../src/supply-chain/mod.ts";
import { useWorlds } from "./mock.ts";

const world = useWorlds()();
const WANTED = { path: "x", maxBytes: 1000 };

function visit(url = `${world.url}/npm`): Visit {
  return { store: world.store, source: { name: "npm", url: new URL(url) } };
}

test("every collector is off until it is listed or given a URL, and a slip is refused", () => {
  expect(enabledCollectors(world.config([]))).toEqual([]);
  expect(sourceOf(world.config(["pypi"]), "npm")).toBeUndefined();
  expect(enabledCollectors(world.config(["kev"], { SECOPS_COLLECTORS: "Inventory, KEV," }))).toEqual([
    "inventory",
    "kev",
  ]);
  expect(() => enabledCollectors(world.config([], { SECOPS_COLLECTORS: "nvd" }))).toThrow('"nvd" in SECOPS_COLLECTORS');
  expect(() => sourceOf(world.config([], { SECOPS_NPM_URL: "nowhere" }), "npm")).toThrow("SECOPS_NPM_URL");
  expect(osvEcosystems(world.config([], { SECOPS_OSV_ECOSYSTEMS: "pypi,go" }))).toEqual(["PyPI", "Go"]);
});

test.each([
  ["broken_reply", ""],
  ["broken_reply", "<html>"],
  ["too_large", "0".repeat(1001)],
  ["too_large", () => new Response(Bun.gzipSync("0".repeat(100_000)), { headers: { "content-encoding": "gzip" } })],
  ["http_error", () => new Response(null, { status: 500 })],
  ["rate_limited", () => new Response(null, { status: 429 })],
])("a bad reply is %s", async (reason, file) => {
  world.files.set("/npm/x", file);
  await expect(getJson(visit(), WANTED)).rejects.toMatchObject({ reason });
});

test("a reply that stalls half way times out", async () => {
  world.files.set("/npm/x", () => new Response(new ReadableStream({ start: (body) => body.enqueue("{") })));
  await expect(getJson({ ...visit(), timeoutMs: 50 }, WANTED)).rejects.toMatchObject({ reason: "timeout" });
});

test("credentials in a URL are sent, and never told", async () => {
  const secret = visit(`${world.url.replace("//", "//me:fake%40pw@")}/npm?key=fake-key`);
  world.files.set("/npm/x", ({ headers }: Request) => Response.json(headers.get("authorization")));
  expect(await getJson(secret, WANTED)).toMatchObject({ body: `Basic ${btoa("me:fake@pw")}` });
  world.files.set("/npm/x", () => new Response(null, { status: 401 }));
  const message = `Cannot use npm at ${new URL(world.url).host}: HTTP 401`;
  await expect(getJson(secret, WANTED)).rejects.toMatchObject({ message });
});

test("Retry-After is kept, so that a later visit asks nothing", async () => {
  world.files.set("/npm/x", () => new Response(null, { status: 429, headers: { "retry-after": "600" } }));
  await expect(getJson(visit(), WANTED)).rejects.toThrow("asks us to wait until");
  world.requests.length = 0;
  await expect(getJson(visit(), WANTED)).rejects.toMatchObject({ reason: "rate_limited" });
  expect(world.requests).toEqual([]);
});
