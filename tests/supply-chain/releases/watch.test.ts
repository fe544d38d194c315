import { expect, test } from "bun:test";
import { createClient } from "../../../src/client/mod.ts";
import { startServer } from "../../../src/interfaces/http/local/mod.ts";
import { hostedPages, projectChanges } from "../../../src/projection/mod.ts";
import * as supplyChain from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { configure, TOKENS } from "../../interfaces/http/local/serving.ts";
import { daysAgo, useMockFeeds } from "../feeds/mock.ts";
import { dependOn, packument, registryContext, SCRIPT, type Version } from "./registry.ts";

const { checkReleases, listCandidates, listWatched, parsePackageName, setWatched } = supplyChain;
const [newFeeds, newMachine] = [useMockFeeds(), useMachines()];
const TAKEOVER: Version[] = [
  ["0.9.0", 90],
  ["1.0.0", 60],
  ["1.0.1", 1, { ...SCRIPT, _npmUser: { name: "stranger" } }],
];

test("a typed package is read in every usual spelling", () => {
  for (const typed of ["npm:@a/b", "NPM:@a/b@1.0.0", "npm/@a/b", "pkg:npm/%40a/b@1.0.0", "pkgver:npm:@a/b@1.0.0"])
    expect(parsePackageName(typed)).toEqual({ ecosystem: "npm", name: "@a/b" });
  expect(parsePackageName("pip:Foo_Bar")).toEqual({ ecosystem: "pypi", name: "foo-bar" });
  for (const typed of ["left-pad", "cargo:serde", "npm:../x", "npm:a?b", "npm:"])
    expect(() => parsePackageName(typed)).toThrow("expected one like npm:left-pad");
});

test("rounds cover an inventory fairly, past a broken package, and then wait for their interval", async () => {
  const feeds = newFeeds();
  dependOn(feeds, ["a", "b", "c", "d"]);
  setWatched(feeds.store, { ecosystem: "npm", name: "z" }, { to: true, actor: "test" });
  for (const name of ["b", "c", "z"]) feeds.files.set(`/npm/${name}`, packument([["1.0.0", 60]]));
  feeds.files.set("/npm/a", "{}");
  const round = (forceRefresh = false): Promise<supplyChain.ReleaseCheck> =>
    checkReleases(registryContext(feeds), { limit: 3, forceRefresh });
  expect(await round()).toMatchObject({ checked: 2, waiting: 2, failures: [{ name: "a", reason: "broken_reply" }] });
  feeds.files.set("/npm/a", packument(TAKEOVER));
  expect(await round()).toMatchObject({ checked: 3, waiting: 0, missing: ["d"], failures: [] });
  expect(await round()).toMatchObject({ checked: 0 });
  expect(feeds.requests.map((line) => line.at(-1)).join("")).toBe("zabcda");
  expect(await round(true)).toMatchObject({ checked: 3, releases: 0 });
  expect(feeds.requests.at(-1)).toStartWith("304");
  expect(listCandidates(feeds.store)).toMatchObject([{ name: "a", compared_with: "1.0.0" }]);
});

test("a registry that is down ends the round early", async () => {
  const feeds = newFeeds();
  dependOn(feeds, [..."abcde"]);
  for (const name of "abcde") feeds.files.set(`/npm/${name}`, () => new Response(null, { status: 502 }));
  expect(await checkReleases(registryContext(feeds))).toMatchObject({ checked: 0, waiting: 2 });
  expect(listWatched(feeds.store)[0]?.problem).toContain("HTTP 502");
});

test("a burst of releases is assessed over several checks, up to the last release", async () => {
  const feeds = newFeeds();
  dependOn(feeds, ["busy"]);
  const burst = Array.from({ length: 60 }, (_, n): Version => [`1.0.${n}`, 2 - n / 100, n === 59 ? SCRIPT : {}]);
  feeds.files.set("/npm/busy", packument(burst));
  expect(await checkReleases(registryContext(feeds))).toMatchObject({ releases: 50, candidates: [] });
  expect(await checkReleases(registryContext(feeds))).toMatchObject({ releases: 10, candidates: [expect.any(String)] });
});

test("releases and candidates reach the API and the ontology, and only their codes reach the edge", async () => {
  const feeds = newFeeds();
  const { store } = feeds;
  dependOn(feeds, ["widget"]);
  feeds.files.set("/npm/widget", packument(TAKEOVER));
  const [id = ""] = (await checkReleases(registryContext(feeds))).candidates;
  supplyChain.setCandidateState(store, id, { to: "dismissed", actor: "test" });
  expect(await projectChanges(store, { workspace: "default" })).toMatchObject({
    counts: { releases: 2, candidates: 1 },
    left_out: 0,
  });

  const config = feeds.config([], { SECOPS_READ_TOKEN: TOKENS.read });
  const server = await startServer(store, config, { host: "127.0.0.1", port: 0, warn: () => {} });
  try {
    const get = (path: string): Promise<Response> =>
      fetch(`${server.url}/api/v1/${path}`, { headers: { authorization: `Bearer ${TOKENS.read}` } });
    const version = "pkgver:npm:widget@1.0.1";
    expect(await (await get("candidates?state=Dismissed")).json()).toMatchObject({ items: [{ id, package: version }] });
    expect(await (await get("candidates?state=new")).json()).toEqual({ items: [], next_cursor: null });
    expect(await (await get(`candidates/${id.slice(0, 8).toLowerCase()}`)).json()).toMatchObject({
      id,
      severity: "HIGH",
    });
    expect([(await get("candidates/CAN-X")).status, (await get("candidates?state=x")).status]).toEqual([404, 422]);
    const client = createClient({ url: server.url, tokens: TOKENS });
    const links = (await client.neighbors(version, { depth: 2 })).relationships.map(({ type }) => type);
    expect(links).toContainValues([
      "CANDIDATE_ON_VERSION",
      "VERSION_HAS_RELEASE_EVENT",
      "VERSION_HAS_ARTIFACT",
      "PACKAGE_IN_REGISTRY",
    ]);
    expect((await client.timeline(version)).items.map(({ type }) => type)).toContainValues([
      "candidate.raised",
      "release.published",
    ]);
  } finally {
    await server.stop();
  }

  const sent = JSON.stringify([...hostedPages(store, { workspace: "default", runner: "m1", destination: "edge" })]);
  for (const text of [
    id,
    "changed_publisher",
    "dismissed",
    "release.published",
    "candidate.raised",
    "VERSION_HAS_ARTIFACT",
    "PACKAGE_IN_REGISTRY",
  ])
    expect(sent).toContain(text);
  expect(sent).not.toMatch(/curl|stranger|maintainer|example\.(?:com|net)/);
});

test("the command line watches, checks and dismisses, and makes no request while it is off", async () => {
  const [feeds, machine] = [newFeeds(), newMachine()];
  feeds.files.set("/npm/widget", packument(TAKEOVER));
  expect((await machine.run("releases", "watch", "npm:widget", "npm:other")).stderr).toContain(
    "Release watch is off for npm",
  );
  expect((await machine.run("releases", "check")).code).toBe(1);
  configure(machine, { SECOPS_NPM_URL: `${feeds.url}/npm` });
  const { stdout } = await machine.run("releases", "check");
  expect(stdout).toContain("New postinstall script: curl");
  const dismissed = await machine.run(
    "releases",
    "set-state",
    /CAN-\w{4}/.exec(stdout)?.[0] ?? "",
    "dismissed",
    "--json",
  );
  expect(JSON.parse(dismissed.stdout)).toMatchObject({ name: "widget", state: "dismissed" });
});

test.each(["npm", "pypi"] as const)(
  "%s metadata of over 64 MiB gives the same signals as a small one",
  async (ecosystem) => {
    const feeds = newFeeds();
    const file = (packagetype: string, days: number): object[] => [{ packagetype, upload_time: daysAgo(days) }];
    const metadata =
      ecosystem === "npm"
        ? packument(TAKEOVER)
        : { releases: { "1.0.0": file("bdist_wheel", 60), "1.0.1": file("sdist", 1) } };
    async function* body(): AsyncGenerator<string> {
      yield '{"readme": [';
      for (let count = 0; count < 66; count++) yield `"${"a".repeat(2 ** 20)}",`;
      yield `0], ${JSON.stringify(metadata).slice(1)}`;
    }
    feeds.files.set(ecosystem === "npm" ? "/npm/large" : "/pypi/pypi/large/json", () => new Response(body()));
    setWatched(feeds.store, { ecosystem, name: "large" }, { to: true, actor: "test" });
    expect(await checkReleases(registryContext(feeds, ecosystem), {})).toMatchObject({ checked: 1, failures: [] });
    const reasons = listCandidates(feeds.store).flatMap((candidate) => candidate.reasons.map(({ code }) => code));
    expect(reasons).toEqual(ecosystem === "npm" ? ["new_install_script", "changed_publisher"] : ["new_install_script"]);
  },
);
