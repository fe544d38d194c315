import { afterEach, expect, setSystemTime, test } from "bun:test";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { createDemoMachine } from "../../../../src/app/demo/mod.ts";
import type { RunningServer } from "../../../../src/app/server.ts";
import { loadConfig } from "../../../../src/base/settings/mod.ts";
import { startServer } from "../../../../src/interfaces/http/local/mod.ts";
import { exitOf } from "../../../e2e/harness.ts";
import { TOKENS, useServers } from "./serving.ts";

const PROXY = "secops.example.com";
const ENV = { USER: "dana", SECOPS_READ_TOKEN: TOKENS.read, SECOPS_ALLOWED_HOSTS: `${PROXY} localhost` };
const { newMachine, serve } = useServers();

afterEach(() => setSystemTime());

type Site = Pick<RunningServer, "url">;
type RequestHeaders = Record<string, string>;

async function start(): Promise<RunningServer & AsyncDisposable & { dataDir: string; restart(): Promise<void> }> {
  const scratch = createDemoMachine();
  const config = loadConfig({ dataDir: scratch.config.dataDir }, ENV);
  const at = (port: number): Promise<RunningServer> =>
    startServer(scratch.store, config, { host: "127.0.0.1", port, warn: console.warn });
  let server = await at(0);
  return {
    ...server,
    dataDir: config.dataDir,
    async restart() {
      await server.stop();
      server = await at(Number(new URL(server.url).port));
    },
    [Symbol.asyncDispose]: () => server.stop().finally(() => scratch[Symbol.dispose]()),
  };
}

function get({ url }: Site, path: string, headers: RequestHeaders = {}): Promise<Response> {
  return fetch(`${url}/api/v1/${path}`, { headers, keepalive: false });
}

function post({ url }: Site, path: string, headers: RequestHeaders, body: unknown = {}): Promise<Response> {
  return fetch(`${url}/api/v1/${path}`, { method: "POST", headers, body: JSON.stringify(body), keepalive: false });
}

function follow(site: Site, link: string, origin = site.url): Promise<Response> {
  return post(site, "sign-in", { origin }, { secret: link.split("=")[1] });
}

async function signIn(server: RunningServer): Promise<string> {
  return (await follow(server, server.signInLink())).headers.get("set-cookie")?.split(";")[0] ?? "";
}

test("a link outlives a prefetch, works once, and becomes a cookie that scripts cannot read", async () => {
  await using core = await start();
  const link = core.signInLink();
  expect((await fetch(link)).headers.has("set-cookie")).toBe(false);
  const responses = await Promise.all([follow(core, link), follow(core, link)]);
  expect(responses.map(({ status }) => status).sort()).toEqual([200, 401]);
  const [cookie = "", ...attributes] = responses.flatMap(({ headers }) => headers.get("set-cookie")?.split("; ") ?? []);
  expect(cookie).toStartWith(`secops_${new URL(core.url).port}=`);
  expect(attributes).toEqual(["Path=/", "Max-Age=43200", "HttpOnly", "SameSite=Strict"]);
  expect(await (await get(core, "whoami", { cookie })).json()).toEqual({
    server: "core",
    workspace: "default",
    actor: "dana",
    roles: ["read", "intelligence", "operator"],
  });
});

test("only hashes are kept, privately, and a link's secret does not work as a cookie", async () => {
  await using core = await start();
  const [name, secret = ""] = (await signIn(core)).split("=");
  const linked = core.signInLink().split("=")[1] ?? "";
  const files = readdirSync(join(core.dataDir, "sign-ins")).map((file) => join(core.dataDir, "sign-ins", file));
  expect(files.map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600]);
  const kept = files.map((file) => file + readFileSync(file, "utf8")).join();
  expect([kept.includes(secret), kept.includes(linked)]).toEqual([false, false]);
  expect((await get(core, "findings", { cookie: `${name}=${linked}` })).status).toBe(401);
  expect((await follow(core, `=${secret}`)).status).toBe(401);
  for (const body of [null, [], { secret: 1 }, { secret: "../secops.env" }]) {
    expect((await post(core, "sign-in", { origin: core.url }, body)).status).toBe(401);
  }
});

test("a link lasts ten minutes and a cookie twelve hours, and then their files are removed", async () => {
  await using core = await start();
  const [cookie, link] = [await signIn(core), core.signInLink()];
  core.signInLink();
  setSystemTime(Date.now() + 601_000);
  expect((await follow(core, link)).status).toBe(401);
  expect((await get(core, "findings", { cookie })).status).toBe(200);
  setSystemTime(Date.now() + 12 * 3_600_000);
  expect((await get(core, "findings", { cookie })).status).toBe(401);
  core.signInLink();
  expect(readdirSync(join(core.dataDir, "sign-ins"))).toHaveLength(1);
});

test("a cookie survives a restart, and not signing out", async () => {
  await using core = await start();
  const cookie = await signIn(core);
  await core.restart();
  expect((await get(core, "findings", { cookie })).status).toBe(200);
  expect((await post(core, "sign-out", { cookie, origin: core.url })).headers.get("set-cookie")).toContain("Max-Age=0");
  expect((await get(core, "findings", { cookie })).status).toBe(401);
});

test("a cookie writes only from the page's own origin, and never as the bridge", async () => {
  await using core = await start();
  const cookie = await signIn(core);
  const write = async (headers: RequestHeaders): Promise<number> =>
    (await post(core, "cases", { cookie, ...headers }, { title: "A case" })).status;
  expect(await write({})).toBe(403);
  for (const origin of ["null", "http://127.0.0.1:1", "https://localhost", `http://${PROXY}`, `https://${PROXY}:444`]) {
    expect([origin, await write({ origin })]).toEqual([origin, 403]);
    expect((await get(core, "findings", { cookie, origin })).status).toBe(403);
    expect((await post(core, "sign-out", { cookie, origin })).status).toBe(403);
    expect((await follow(core, core.signInLink(), origin)).status).toBe(403);
  }
  expect(await write({ origin: "http://other.example.com", host: "other.example.com" })).toBe(400);
  expect([await write({ origin: core.url }), await write({ origin: `https://${PROXY}` })]).toEqual([200, 200]);
  expect((await post(core, "ontology/sync", { cookie, origin: core.url })).status).toBe(403);
  expect((await follow(core, core.signInLink(), `https://${PROXY}`)).headers.get("set-cookie")).toContain("Secure");
});

test("a token takes precedence over a cookie, and an anonymous caller learns only what kind of server this is", async () => {
  await using core = await start();
  const cookie = await signIn(core);
  const authorization = `Bearer ${TOKENS.read}`;
  expect(await (await get(core, "whoami", { cookie, authorization })).json()).toMatchObject({ roles: ["read"] });
  expect((await post(core, "cases", { cookie, authorization, origin: core.url })).status).toBe(403);
  expect((await get(core, "whoami", { cookie, authorization: "Bearer wrong" })).status).toBe(401);
  expect(await (await get(core, "whoami")).json()).toEqual({ server: "core", roles: [] });
});

test("serve prints a link, and serve --link another for the server that is running", async () => {
  const machine = newMachine();
  const served = await serve(machine);
  const again = await exitOf(machine.spawn(["serve", "--link", "--port", new URL(served.url).port, "--json"]));
  const { sign_in_link: link } = JSON.parse(again.stdout);
  expect(link).toStartWith(`${served.url}/#sign-in=`);
  expect((await follow(served, link)).status).toBe(200);
  expect(JSON.parse((await served.stop()).stdout).sign_in_link).toStartWith(`${served.url}/#sign-in=`);
});
