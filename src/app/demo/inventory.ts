/** The made-up company's projects and machines. */
import { join } from "node:path";
import type { AssetChange } from "../../contracts/mod.ts";
import { findAsset, parseBuild, setAsset, takeInventory } from "../../supply-chain/mod.ts";
import { MALICIOUS } from "./advisories.ts";
import type { DemoMachine } from "./machine.ts";

export const SUSPECT_SKILL = "quickchart-helper";

const SHOP = {
  "@example/router": "4.2.1",
  "@example/markdown": "2.0.4",
  "@example/sessions": "1.6.0",
  "@example/money": "3.1.0",
  "@example/queue": "0.9.2",
  "@example/tint": "5.6.0",
};
const REPORTS = "example-templates==3.0.1\nexample-tables==1.8.0\nexample-http==2.4.0\n";

/** The first is this machine. The last has no owner, as happens in any real inventory. */
const ASSETS: [name: string | undefined, AssetChange][] = [
  [undefined, { owner: "Shop developer", team: "Storefront", criticality: "medium", exposure: "internal" }],
  [
    "shop-production",
    { owner: "Storefront on-call", team: "Storefront", criticality: "critical", exposure: "internet" },
  ],
  ["shop-staging", { team: "Platform", criticality: "low", exposure: "internal" }],
  ["reports-worker", { criticality: "high", exposure: "isolated" }],
];

function toLockfile(pins: Record<string, string>): string {
  const installed = Object.entries(pins).map(([name, version]) => [`node_modules/${name}`, { version }]);
  const packages = { "": { name: "shop", dependencies: pins }, ...Object.fromEntries(installed) };
  return JSON.stringify({ name: "shop", lockfileVersion: 3, packages }, null, 2);
}

export async function installSkill({ state }: DemoMachine, name: string, description: string): Promise<void> {
  const folder = join(state, "skills", name);
  await Bun.write(join(folder, "SKILL.md"), `---\nname: ${name}\ndescription: ${description}\n---\n\n${description}\n`);
  await Bun.write(join(folder, ".clawhub/origin.json"), JSON.stringify({ installedVersion: "1.0.0" }));
}

export async function recordInventory({ store, config, folder, state }: DemoMachine): Promise<void> {
  async function deploy(asset: string, project: string, name: string, path: string): Promise<void> {
    const build = await parseBuild(name, path);
    await takeInventory(store, config, { paths: [path], asset, build, remote: `git.example.com/acme/${project}` });
  }
  const released = join(folder, "ci/shop/package-lock.json");
  const reports = join(folder, "ci/reports/requirements.txt");
  const working = join(config.home, "shop/package-lock.json");

  await Bun.write(released, toLockfile(SHOP));
  await deploy("shop-production", "shop", "shop-ci-412", released);
  await Bun.write(released, toLockfile({ ...SHOP, "@example/router": "4.2.3" }));
  await deploy("shop-staging", "shop", "shop-ci-418", released);
  await Bun.write(reports, REPORTS);
  await deploy("reports-worker", "reports", "reports-ci-77", reports);
  await Bun.write(working, toLockfile({ ...SHOP, "@example/router": "4.2.3", [MALICIOUS.name]: MALICIOUS.version }));
  await takeInventory(store, config, { paths: [working], remote: "git.example.com/acme/shop" });
  await takeInventory(store, config, { paths: [state] });
  for (const [name, change] of ASSETS) setAsset(store, findAsset(store, name), { ...change, actor: "platform-lead" });
}
