import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Store } from "../../../db/mod.ts";
import type { Finding } from "../../../src/contracts/mod.ts";
import {
  findManifests,
  importAdvisories,
  matchPackages,
  readManifest,
  recordInventory,
} from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { openMachineStore } from "../../projection/graph.ts";
import { lock, onlyFinding, packageFindings } from "./fixtures.ts";

const DATA = join(import.meta.dir, "../../../../shared/data/supply-chain");
const isAbsent = !existsSync(DATA);
if (isAbsent) console.warn("Skipping the real lockfiles and advisories: ../shared/data is absent");
const newMachine = useMachines();

async function withAdvisories(): Promise<Store> {
  const store = openMachineStore(newMachine());
  await importAdvisories(store, [join(DATA, "osv")]);
  return store;
}

describe.skipIf(isAbsent)("real lockfiles and advisories", () => {
  test("the matches are exactly the expected ones", async () => {
    using store = await withAdvisories();
    const folder = join(DATA, "lockfiles");
    recordInventory(
      store,
      findManifests([folder]).files.map((path) => ({ path, ...readManifest(path) })),
    );
    await matchPackages(store);
    const found = packageFindings(store).flatMap(({ evidence, package: id, advisories = [] }) =>
      evidence.flatMap(({ locator }) => advisories.map((name) => `${relative(folder, locator)} ${id} ${name}`)),
    );
    const rows = readFileSync(join(DATA, "expected-matches.csv"), "utf8").trim().split(/\r?\n/).slice(1);
    const expected = rows
      .map((row) => row.split(","))
      .filter((row) => row[5] === "false")
      .map(
        ([file, ecosystem, name, version, id]) => `${file} pkgver:${ecosystem?.toLowerCase()}:${name}@${version} ${id}`,
      );
    expect(expected).toHaveLength(46);
    expect(found.sort()).toEqual(expected.sort());
  });

  test.each<[string, string, Partial<Finding> | undefined]>([
    [
      "two aliases, with events out of order",
      "pypi:urllib3@2.0.5",
      { advisories: ["GHSA-v845-jxx5-vc9f", "PYSEC-2023-192"] },
    ],
    ["their fix", "pypi:urllib3@2.0.6", undefined],
    ["a withdrawn advisory", "pypi:redis@3.5.3", undefined],
    ["the last affected version", "request@2.88.2", { advisories: ["GHSA-p8p7-x288-28g6"] }],
    ["a package that is listed three times", "semver@6.3.0", { advisories: ["GHSA-c2qf-rxjj-qqgw"] }],
    ["an empty list of severities", "minimist@1.2.5", { advisories: ["GHSA-xvch-5gv4-984h"], severity: "HIGH" }],
    ["an advisory that hits no lockfile", "nanoid@3.1.30", { advisories: ["GHSA-qrpm-p2h7-hrv2"] }],
    ["one malicious version", "chalk@5.6.1", { severity: "CRITICAL", attack_types: ["malware", "supply_chain"] }],
    ["the version after it", "chalk@5.6.2", undefined],
    ["an open-ended malicious range", "postmark-mcp@1.0.18", { severity: "CRITICAL" }],
    ["the version before it", "postmark-mcp@1.0.15", undefined],
    ["withdrawn malware", "@amber-team/tsconfig@1.0.0", undefined],
  ])("%s", async (_name, pin, expected) => {
    using store = await withAdvisories();
    await lock(store, "shop", [pin]);
    const own = packageFindings(store).filter(
      ({ advisories }) => !pin.includes("urllib3") || advisories?.includes("PYSEC-2023-192"),
    );
    expect(own).toMatchObject(expected ? [expected] : []);
  });

  test("KEV raises a finding through an alias, but not through a related ID", async () => {
    using store = await withAdvisories();
    await lock(store, "shop", ["jquery@3.4.1"]);
    const { id, severity } = onlyFinding(store);
    expect(severity).toBe("MEDIUM");
    await lock(store, "blog", ["pypi:pillow@10.0.0"]);
    const pillow = (): Finding | undefined =>
      packageFindings(store).find((f) => f.advisories?.includes("PYSEC-2023-175"));
    const before = pillow();
    await importAdvisories(store, [join(DATA, "kev")]);
    await matchPackages(store);
    expect(packageFindings(store).find((finding) => finding.id === id)?.severity).toBe("HIGH");
    expect(before).toBeDefined();
    expect(pillow()).toEqual(before);
  });
});
