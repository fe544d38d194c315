import { expect, test } from "bun:test";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bin, dependencies } from "../../package.json";
import { ROOT } from "../../scripts/release/targets.ts";
import { useFolders } from "../db/scratch.ts";

const newFolder = useFolders();

test("the packed package runs on its production dependencies, whatever the current folder holds", async () => {
  const home = newFolder();
  const installed = join(home, "node_modules/secops");
  mkdirSync(installed, { recursive: true });
  const packed = await Bun.$`${process.execPath} pm pack --quiet --destination ${home}`.cwd(ROOT).text();
  await Bun.$`tar -xzf ${packed.trim()} -C ${installed} --strip-components=1`;
  // Linked, since a test asks no registry.
  for (const name of Object.keys(dependencies)) {
    const link = join(home, "node_modules", name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, "node_modules", name), link);
  }
  symlinkSync(process.execPath, join(home, "bun"));
  writeFileSync(join(home, ".env"), "SECOPS_DATA_DIR=misled\n");
  writeFileSync(join(home, "bunfig.toml"), 'preload = ["./preload.js"]\n');
  writeFileSync(join(home, "preload.js"), "process.exit(42);\n");

  const shell = new Bun.$.Shell().cwd(home).env({ PATH: home, HOME: home, TMPDIR: home });
  const secops = join(installed, bin.secops);
  expect(await shell`${secops} demo`.text()).toContain("CRITICAL");
  await shell`${secops} plugin export --out plugin`.quiet();
  expect(await Bun.file(join(home, "plugin/index.js")).text()).toContain(".local/share/secops/secops.db");
  const page = await shell`bun ${join(installed, "src/interfaces/dashboard/bundle/build-page.ts")}`
    .cwd(installed)
    .json();
  expect(page.script.length).toBeGreaterThan(50_000);
}, 120_000);
