import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { readNumber } from "../../../db/mod.ts";
import { exec } from "../../../src/app/evaluation/mod.ts";
import { checkHosted } from "../../../src/ontology/mod.ts";
import { hostedPages, resetCheckpoints } from "../../../src/projection/mod.ts";
import { findCheckout } from "../../../src/supply-chain/inventory/checkout.ts";
import {
  findAsset,
  listManifests,
  locatePackage,
  matchPackages,
  normaliseRemote,
  readAsset,
  recordInventory,
  refreshInventory,
  setAsset,
} from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { session } from "../../e2e/stories.ts";
import { dumpOntologyContent, scanSessions } from "../../projection/graph.ts";
import { openInventoryFixture, project, put } from "./projects.ts";

const newMachine = useMachines();
const REMOTE = "https://ci:FAKEpassword@git.example.com/acme/shop.git";
const [OLD, NEW] = ["pkgver:pypi:flask@1.0", "pkgver:pypi:flask@2.0"];
const DAY = 86_400_000;

test.each([
  [REMOTE, "git.example.com/acme/shop"],
  ["git@Git.Example.com:Acme/Shop.git", "git.example.com/acme/shop"],
  ["ssh://git@git.example.com:2222/acme/shop/", "git.example.com/acme/shop"],
  ["https://a:p@ss@git.example.com/acme/shop?token=FAKE", "git.example.com/acme/shop"],
  ["https://a:p/ss@git.example.com/acme/shop", undefined],
  ["/srv/git/shop.git", undefined],
  ["file:///srv/git/shop.git", undefined],
])("the remote %s is %s", (url, name) => {
  expect(normaliseRemote(url)).toBe(name);
});

test("a linked work tree has its main one's remote", () => {
  const { root } = newMachine();
  project(join(root, "main"), "flask", REMOTE);
  put(join(root, "main/.git/worktrees/w/commondir"), "../..\n");
  put(join(root, "w/.git"), "gitdir: ../main/.git/worktrees/w\n");
  expect(findCheckout(join(root, "w/deep"))).toEqual({ root: join(root, "w"), remote: "git.example.com/acme/shop" });
});

test("folders of one name are two repositories, and two checkouts of one remote keep their own versions", async () => {
  using fixture = openInventoryFixture(newMachine());
  for (const parent of ["a", "b"]) project(join(fixture.root, parent, "app"), "six==1.0");
  project(join(fixture.root, "one"), "flask==1.0", REMOTE);
  project(join(fixture.root, "two"), "flask==2.0", REMOTE);
  expect((await fixture.take([fixture.root])).counts).toMatchObject({ repositories: 3, manifests: 4, added: 4 });
  expect((await fixture.take([join(fixture.root, "two")])).counts).toMatchObject({ added: 0, removed: 0 });
  expect(await fixture.reached(OLD, "repository")).toEqual(["git.example.com/acme/shop"]);

  // The repository depends on a version for as long as any of its manifests does.
  project(join(fixture.root, "two"), "flask==1.0");
  await fixture.take([fixture.root]);
  project(join(fixture.root, "two"), "flask==2.0");
  await fixture.take([fixture.root]);
  const { relationships } = await fixture.ontology.lineage(OLD);
  expect(relationships.map(({ type }) => type)).toContain("REPOSITORY_DEPENDS_ON_VERSION");
});

test("a removed dependency is closed and reopens; a broken file closes nothing, and a deleted one all", async () => {
  using fixture = openInventoryFixture(newMachine());
  const app = project(join(fixture.root, "app"), "Flask==1.0 six");
  const lock = join(app, "package-lock.json");
  put(lock, JSON.stringify({ lockfileVersion: 3, packages: { "node_modules/ms": { version: "2.0.0" } } }));
  await fixture.take([app]);
  expect(await fixture.reached(OLD, "asset")).toEqual([hostname()]);

  project(app, "flask==2.0 six");
  put(lock, '{"lockfileVersion": 3, "packa');
  const broken = await fixture.take([app, join(fixture.root, "absent")]);
  expect(broken.counts).toMatchObject({ added: 1, removed: 1, manifests_gone: 0 });
  expect(broken.problems.map(({ locator }) => locator).sort()).toEqual([join(fixture.root, "absent"), lock]);
  expect(await fixture.reached(OLD, "asset")).toEqual([]);
  expect(locatePackage(fixture.store, "flask==1.0").installed).toMatchObject([{ until: expect.any(String) }]);
  expect(locatePackage(fixture.store, "pkg:npm/ms@2.0.0").installed).toMatchObject([{ until: null }]);

  project(app, "flask==1.0 six");
  rmSync(lock);
  expect((await fixture.take([app])).counts).toMatchObject({ added: 1, removed: 2, manifests_gone: 1 });
  expect(await fixture.reached(OLD, "asset")).toEqual([hostname()]);
  expect(await fixture.reached("pkgver:npm:ms@2.0.0", "asset")).toEqual([]);

  const before = dumpOntologyContent(fixture.store);
  resetCheckpoints(fixture.store, "default");
  await fixture.project();
  expect(dumpOntologyContent(fixture.store)).toEqual(before);
});

test("a rerun takes no revision, until what is still there would begin to age", async () => {
  using fixture = openInventoryFixture(newMachine());
  const read = [
    { path: "/app/uv.lock", format: "uv", packages: [{ ecosystem: "PyPI", name: "Flask", version: "1.0" }] },
  ];
  const start = Date.now() - 10 * DAY;
  recordInventory(fixture.store, read, { now: start });
  const revision = readNumber(fixture.store, "revision");
  recordInventory(fixture.store, read, { now: start + DAY / 2 });
  expect(readNumber(fixture.store, "revision")).toBe(revision);

  const states = async (): Promise<Set<string>> => {
    await fixture.project();
    const { downstream, relationships } = await fixture.ontology.lineage(OLD);
    return new Set([...downstream, ...relationships].map(({ freshness }) => freshness.state));
  };
  expect(await states()).toEqual(new Set(["stale"]));
  expect(recordInventory(fixture.store, read).counts.added).toBe(0);
  expect(await states()).toEqual(new Set(["fresh"]));
});

test("a version reaches its build, deployment and owner, until the next deployment to that asset", async () => {
  using fixture = openInventoryFixture(newMachine());
  const deploy = (n: number, asset: string, folder: string): ReturnType<typeof fixture.take> =>
    fixture.take([project(join(fixture.root, folder), `flask==${n}.0`, REMOTE)], {
      asset,
      build: { name: String(n), artifact: String(n).repeat(64) },
    });
  await deploy(1, "web-1", "job-a");
  await deploy(1, "staging", "job-b");
  const change = { owner: "Ana", team: "Shop", criticality: "critical", exposure: "internet" } as const;
  setAsset(fixture.store, findAsset(fixture.store, "WEB-1"), { ...change, actor: "test" });
  expect((await deploy(2, "staging", "job-c")).build).toMatchObject({ replaced: 1 });

  const { downstream } = await fixture.ontology.lineage(OLD);
  expect(downstream.map(({ type }) => type).sort()).toEqual([
    "artifact",
    "asset",
    "build",
    "deployment",
    "manifest",
    "owner",
    "repository",
    "team",
  ]);
  expect([await fixture.reached(OLD, "asset"), await fixture.reached(NEW, "asset")]).toEqual([["web-1"], ["staging"]]);
  const { factors } = await fixture.ontology.risk(OLD);
  expect([factors.reachability.value, factors.asset_criticality.value]).toEqual([1, 1]);

  await deploy(1, "staging", "job-d");
  expect([await fixture.reached(OLD, "asset"), await fixture.reached(NEW, "asset")]).toEqual([
    ["staging", "web-1"],
    [],
  ]);
  expect(readAsset(fixture.store, findAsset(fixture.store, "staging")).deployments).toMatchObject([{ build: "1" }]);

  // Another repository that is built in the same folder ends nothing of this one's.
  const other = project(join(fixture.root, "job-d"), "six==1.0", "git@git.example.com:acme/blog");
  expect((await fixture.take([other], { asset: "staging" })).counts.removed).toBe(0);
});

test("skills and plugins are found in the default folders, and closed when their folder goes", async () => {
  using fixture = openInventoryFixture(newMachine());
  const state = join(fixture.root, ".openclaw");
  put(join(state, "openclaw.json"), "{}");
  put(join(state, "skills/weather/SKILL.md"), "# Weather");
  put(join(state, "extensions/voice/openclaw.plugin.json"), '{"id": "voice", "version": "1.2.0"}');
  put(join(fixture.root, ".agents/skills/notes/SKILL.md"), "# Notes");
  expect((await fixture.take()).counts).toMatchObject({ manifests: 2, added: 3 });
  expect((await fixture.take([state])).counts).toMatchObject({ packages: 3, added: 0 });
  expect(await fixture.reached("pkgver:plugin:voice@1.2.0", "asset")).toEqual([hostname()]);

  put(join(state, "openclaw.json"), "{ broken");
  rmSync(join(fixture.root, ".agents"), { recursive: true });
  expect(await fixture.take()).toMatchObject({
    counts: { removed: 1 },
    problems: [{ locator: join(state, "openclaw.json:1") }],
  });
  expect(await fixture.reached("pkg:skill:weather", "asset")).toEqual([hostname()]);
});

test("the collector rereads the paths in the setting", async () => {
  using fixture = openInventoryFixture(newMachine(), { SECOPS_INVENTORY_PATHS: "~/app, ~/absent" });
  project(join(fixture.root, "app"), "flask==1.0");
  const { problems } = await refreshInventory(fixture.store, fixture.config);
  expect(problems).toMatchObject([{ locator: join(fixture.root, "absent") }]);
  expect(listManifests(fixture.store)).toMatchObject([{ format: "requirements", packages: 1 }]);
});

test("where names the agent that installed a version", async () => {
  const machine = newMachine();
  await scanSessions(machine, [session("one", [exec("pip install flask==1.0"), exec("pip install flask==2.0")])]);
  using fixture = openInventoryFixture(machine);
  await matchPackages(fixture.store);
  expect(locatePackage(fixture.store, "Flask@1.0")).toMatchObject({
    agent_installs: [{ version: "1.0", runtime: "openclaw", outcome: "succeeded" }],
    assets: [{ this_machine: true }],
  });
  expect(locatePackage(fixture.store, "npm:flask").assets).toEqual([]);
  expect(() => locatePackage(fixture.store, "flask@^1")).toThrow("exact version");
});

test("the edge learns which machine has a version and who owns it, and no path or remote", async () => {
  using fixture = openInventoryFixture(newMachine());
  using edge = openInventoryFixture(newMachine());
  async function send(): Promise<string> {
    const pages = [...hostedPages(fixture.store, { workspace: "default", runner: "laptop", destination: "edge" })];
    for (const { bodies, advance } of pages) {
      for (const body of bodies) checkHosted(body);
      for (const body of bodies) await edge.ontology.sync(body, { actor: "test" });
      fixture.store.write(advance);
    }
    return JSON.stringify(pages);
  }
  const app = project(join(fixture.root, "private-app"), "flask==1.0", REMOTE);
  await fixture.take([app, project(join(fixture.root, "private-folder"), "flask==1.0")]);
  await fixture.take([app], { asset: "private-host", build: { name: "private-build", artifact: "a".repeat(64) } });
  setAsset(fixture.store, findAsset(fixture.store), {
    owner: "Ana",
    team: "Shop",
    exposure: "internal",
    actor: "test",
  });
  expect(await send()).not.toMatch(/private|example|acme|FAKE|requirements|secops-e2e/);
  expect([await edge.reached(OLD, "asset"), await edge.reached(OLD, "owner")]).toEqual([["laptop"], ["Ana"]]);
  expect(await edge.reached(OLD, "repository")).toHaveLength(2);

  setAsset(fixture.store, findAsset(fixture.store), { owner: "bo@example.com", team: null, actor: "test" });
  await fixture.project();
  await send();
  for (const side of [fixture, edge]) {
    expect([await side.reached(OLD, "owner"), await side.reached(OLD, "team")]).toEqual([["bo@example.com"], []]);
  }
});
