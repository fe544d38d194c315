import { expect, test } from "bun:test";
import { join } from "node:path";
import { checkHosted } from "../../../src/ontology/mod.ts";
import { hostedPages } from "../../../src/projection/mod.ts";
import {
  checkPackage,
  locatePackage,
  matchPackages,
  osvEcosystems,
  VERSION_ORDERS,
} from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { covering, record, useStores } from "../advisories/fixtures.ts";
import { openInventoryFixture, put } from "../inventory/projects.ts";
import { SAMPLES } from "../manifests/samples.ts";
import { lock, packageFindings, publish } from "./fixtures.ts";

const [newMachine, newStore] = [useMachines(), useStores()];
const COMMIT = "a1".repeat(20);

function flaw(id: string, ecosystem: string, name: string, fixed: string): object {
  const ranges = [{ type: "ECOSYSTEM", events: [{ introduced: "0" }, { fixed }] }];
  return record(id, { database_specific: { severity: "HIGH" }, affected: [{ package: { ecosystem, name }, ranges }] });
}

function putSamples(root: string, ...names: string[]): string {
  for (const [file = "", text = ""] of names.map((name) => SAMPLES[name] ?? [])) put(join(root, "app", file), text);
  return join(root, "app");
}

test("each ecosystem's lockfile matches under OSV's names, and reaches the ontology, the feed and the edge", async () => {
  using fixture = openInventoryFixture(newMachine());
  const { store, config, root } = fixture;
  await fixture.take([putSamples(root, "pylock", "Cargo 1", "go.mod", "Bundler", "Composer", "workflow")]);
  await publish(
    store,
    flaw("T-1", "PyPI", "A.B", "1.1"),
    flaw("T-2", "crates.io", "A-b", "1.0.1"),
    flaw("T-3", "Go", "example.com/up", "2.2.0+incompatible"),
    flaw("T-4", "Go", "example.com/deep", "0.0.0-20220101000000-000000000000"),
    flaw("T-5", "Go", "stdlib", "1.23.0"),
    flaw("T-6", "RubyGems", "native", "1.2.0"),
    flaw("T-7", "Packagist", "a/b", "1.2.3-p1"),
    flaw("T-8", "GitHub Actions", "A/Tools/init", "46.0.1"),
    flaw("N-1", "Go", "example.com/old", "9.0.0"),
    flaw("N-2", "RubyGems", "g", "9"),
    flaw("N-3", "RubyGems", "racc", "1.7.3"),
  );
  const found = packageFindings(store).map(({ advisories, severity }) => `${advisories} ${severity}`);
  expect(found.sort()).toEqual([1, 2, 3, 4, 5, 6, 7, 8].map((number) => `T-${number} HIGH`));
  await fixture.project();
  expect(await fixture.reached("pkg:githubactions/a/tools@45", "finding")).toHaveLength(1);
  expect(osvEcosystems(config, store)).toEqual([
    "npm",
    "PyPI",
    "Go",
    "crates.io",
    "RubyGems",
    "Packagist",
    "GitHub Actions",
  ]);

  const bodies = [...hostedPages(store, { workspace: "default", runner: "m1", destination: "edge" })].flatMap(
    (page) => page.bodies,
  );
  for (const body of bodies) checkHosted(body);
  const ids = new Set(bodies.flatMap(({ entities }) => entities.map(({ id }) => id)));
  expect([...ids].filter((id) => id.startsWith("finding:"))).toHaveLength(8);
  // A 1.0 edge refuses these, and would hold up all that follows.
  expect([...ids].filter((id) => /:github:|stdlib|abcdef/.test(id))).toEqual([]);
});

test.each([
  ["45.0.7", "HIGH"],
  ["45", "HIGH"],
  ["46", "MEDIUM"],
  ["46.0", "MEDIUM"],
  ["46.1", undefined],
  ["47", undefined],
  ["46.0.1", undefined],
  [COMMIT, "MEDIUM"],
  ["9".repeat(40), "MEDIUM"],
  [`45.0.7+${COMMIT}`, "HIGH"],
  [`46.0.1+${COMMIT}`, "INFO"],
])("an action at %s, with a fix in 46.0.1, is %p", async (version, severity) => {
  const store = newStore();
  await publish(store, flaw("T-1", "GitHub Actions", "a/b", "46.0.1"));
  await lock(store, "shop", [`github:a/b@${version}`]);
  expect(packageFindings(store).map((finding): string => finding.severity)).toEqual(severity ? [severity] : []);
});

test("a search for an action's release finds the tags and commits that may be it", async () => {
  const store = newStore();
  await lock(
    store,
    "shop",
    ["4", "45", "45.0.6", COMMIT].map((version) => `github:a/b@${version}`),
  );
  const { installed } = locatePackage(store, "pkg:githubactions/a/b@v45.0.7");
  expect(installed.map(({ version }) => version).sort()).toEqual(["45", COMMIT]);
});

test("advisories and SBOM entries as 1.0 stored them match with no new import", async () => {
  const store = newStore();
  await lock(store, "shop", ["githubactions:azure/setup@1.0.0", "cargo:a_b@1.0.0"]);
  await publish(
    store,
    record("T-1", { affected: [covering("x/y", "introduced 0", "GitHub Actions")] }),
    record("T-2", { affected: [covering("x", "introduced 0", "crates.io")] }),
  );
  store.sqlite.run("UPDATE advisory_packages SET name = iif(ecosystem = 'cargo', 'a_b', 'Azure/setup')");
  store.sqlite.run("DELETE FROM meta WHERE key = 'packages_respelled'");
  expect(checkPackage(store, "pkg:githubactions/azure/setup@1.0.0").matches).toHaveLength(1);
  expect(await matchPackages(store)).toMatchObject({ opened: 2 });
});

test("the summary and the JSON name what was not read and not compared", async () => {
  const machine = newMachine();
  const app = putSamples(machine.root, "Cargo 4", "Composer");
  put(join(app, "mix.lock"), "%{}");
  put(join(machine.root, "osv.json"), JSON.stringify(flaw("T-1", "crates.io", "other", "1.0.0")));
  await machine.run("advisories", "import", join(machine.root, "osv.json"));
  const { stdout } = await machine.run("inventory", app);
  for (const text of [
    "No new findings in what was checked.",
    "mix.lock: it looks like",
    "composer: 4 package entries",
    "cargo:g in",
  ])
    expect(stdout).toContain(text);
  const { not_read, not_checked } = JSON.parse((await machine.run("inventory", app, "--json")).stdout);
  expect(not_read).toMatchObject([{ locator: join(app, "mix.lock") }]);
  expect(not_checked).toMatchObject({
    ecosystems: [{ ecosystem: "composer", packages: 4 }],
    packages: ["g", "private", "a/branch", "a/line"].map((name) => ({ name })),
    packages_total: 4,
  });
});

test("Composer's numbered prereleases are ordered", () => {
  expect(VERSION_ORDERS.get("composer")?.compare("1.0.0-beta1.2", "1.0.0-beta1.10")).toBeLessThan(0);
});
