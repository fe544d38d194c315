import { expect, test } from "bun:test";
import { bundlePage } from "../../../src/interfaces/dashboard/bundle/mod.ts";
import { useCore } from "./browser.ts";

const core = useCore("empty");

test("the script is under 150 kB gzipped, and contains no server libraries", async () => {
  const { script } = await bundlePage();
  expect(Bun.gzipSync(script).length).toBeWithin(10_000, 150_000);
  expect(script.match(/TypeBox|elysia/i)?.[0]).toBeUndefined();
});

test("the page is at each section's URLs, under a strict policy, and nowhere else", async () => {
  const { url } = await core();
  for (const path of ["/", "/findings?status=open", "/objects/pkg%3Anpm%3A%40a%2Fb", "/work/actions/1", "/assets/"]) {
    const { status, headers } = await fetch(url + path);
    expect([path, status, headers.get("content-type")]).toEqual([path, 200, "text/html; charset=utf-8"]);
    expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'.*frame-ancestors 'none'/);
    expect(headers.get("content-security-policy")).not.toContain("unsafe");
    expect(headers.toJSON()).toMatchObject({ "referrer-policy": "no-referrer", "x-content-type-options": "nosniff" });
  }
  for (const path of ["/findingsx", "/api/v1/nothing", "/static/page-0.js"]) {
    expect(await (await fetch(url + path)).json()).toMatchObject({ status: 404, code: "not_found" });
  }
  expect((await fetch(url, { headers: { host: "other.example.com" } })).status).toBe(400);
});

test("its files are cached indefinitely, and compressed for a browser that asks", async () => {
  const { url } = await core();
  const paths = (await (await fetch(url)).text()).match(/\/static\/[^"]+/g) ?? [];
  expect(paths).toHaveLength(2);
  for (const path of paths) {
    const get = (accepted: string): Promise<Response> =>
      fetch(url + path, { headers: { "accept-encoding": accepted } });
    const [compressed, plain] = [await get("br, gzip;q=0.5"), await get("gzip;q=0")];
    expect([compressed, plain].map(({ headers }) => headers.get("content-encoding"))).toEqual(["gzip", null]);
    expect(compressed.headers.get("cache-control")).toContain("immutable");
    expect(await compressed.text()).toBe(await plain.text());
  }
});
