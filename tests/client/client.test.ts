import { expect, test } from "bun:test";
import { join } from "node:path";
import { createClient, failureOf, ProblemError, type Quality, RetryLaterError, SecopsError } from "secops";

const URL = "https://secops.example.com/base/";
const tokens = { read: "example-read-0000000000000000" };
const PROBLEM = { status: 503, title: "Unavailable", detail: "The store is busy", code: "unavailable" };

function qualityFrom(response: Response): Promise<Quality> {
  return createClient({ url: URL, tokens, fetch: async () => response }).quality();
}

test("the package's entry pulls in neither the server nor the store", async () => {
  const entrypoints = [Bun.resolveSync("secops", join(import.meta.dir, "../.."))];
  const { metafile } = await Bun.build({ entrypoints, target: "browser", metafile: true });
  const inputs = Object.keys(metafile?.inputs ?? {});
  expect(inputs).toContainEqual(expect.stringContaining("client/client.ts"));
  expect(inputs.filter((path) => /elysia|sqlite|drizzle/.test(path))).toEqual([]);
});

test("a call encodes its ID and query, and sends only its own role's token", async () => {
  const sent: unknown[] = [];
  const client = createClient({
    url: URL,
    tokens,
    async fetch(url, { headers }) {
      sent.push([url, new Headers(headers).get("authorization")]);
      return Response.json({ ...PROBLEM, status: 401, code: "unauthenticated" }, { status: 401 });
    },
  });
  await expect(client.neighbors("pkg:npm:@a/b%", { depth: 2, type: undefined })).rejects.toBeInstanceOf(ProblemError);
  await expect(client.risk("asset:edge:a")).rejects.toThrow("SECOPS_INTELLIGENCE_TOKEN");
  await expect(client.entity("..")).rejects.toMatchObject({ code: "invalid_id" });
  expect(sent).toEqual([
    [`${URL}api/v1/ontology/entities/pkg%3Anpm%3A%40a%2Fb%25/neighbors?depth=2`, `Bearer ${tokens.read}`],
    [`${URL}api/v1/ontology/entities/asset%3Aedge%3Aa/risk`, null],
  ]);
});

test("an error with Retry-After says how long to wait", async () => {
  const asked = qualityFrom(Response.json(PROBLEM, { status: 503, headers: { "retry-after": "7" } }));
  await expect(asked).rejects.toBeInstanceOf(RetryLaterError);
  await expect(asked).rejects.toMatchObject({ code: "unavailable", seconds: 7, message: PROBLEM.detail });
});

test.each([
  ["a proxy's page", new Response("<html>", { status: 502 })],
  ["a page with 200", new Response("<html>")],
  ["other JSON", Response.json({ hello: "world" })],
  ["a redirect", Response.redirect("https://login.example.com/")],
])("%s is not mistaken for a response from secops", async (_, response) => {
  const message = expect.stringContaining(`HTTP ${response.status}, and not from secops`);
  await expect(qualityFrom(response)).rejects.toMatchObject({ name: "SecopsError", message });
});

test("a server that is silent, and then gone, is named", async () => {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Promise<Response>(() => undefined) });
  const url = server.url.origin;
  await expect(createClient({ url, tokens, timeoutMs: 50 }).quality()).rejects.toThrow("did not answer within 0.05 s");
  server.stop(true);
  await expect(createClient({ url, tokens }).quality()).rejects.toThrow(`Cannot reach ${url}`);
});

test.each(["localhost:8090", "", "https://me:password@example.com"])("%p is no base URL", (url) => {
  expect(() => createClient({ url, tokens })).toThrow(SecopsError);
});

test("a proxy's Retry-After counts, as seconds or as a date, and no response at all is worth a retry", async () => {
  const failure = (fetch: () => Promise<Response>): Promise<unknown> =>
    createClient({ url: "http://edge.example.com", tokens: {}, fetch }).sendSync("{}", "key").catch(failureOf);
  const busy = (wait: string) => async () => new Response("Busy", { status: 429, headers: { "retry-after": wait } });
  expect(await failure(busy("7"))).toEqual({ kind: "retry", seconds: 7 });
  const inAnHour = new Date(Date.now() + 3_600_000).toUTCString();
  expect(await failure(busy(inAnHour))).toEqual({ kind: "retry", seconds: expect.closeTo(3600, -2) });
  expect(await failure(() => Promise.reject(new Error("Refused")))).toEqual({ kind: "retry" });
});
