import { afterAll, expect, test } from "bun:test";
import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore, readCursor, type Store, writeCursors } from "../../../db/mod.ts";
import { type Config, loadConfig } from "../../../src/base/settings/mod.ts";
import { installPlugin, pluginStatus, uninstallPlugin, writePlugin } from "../../../src/guard/openclaw-plugin/mod.ts";
import { RUNTIME_PROFILES } from "../../../src/runtimes/mod.ts";
import { stateSource } from "../../../src/runtimes/openclaw/state/source.ts";

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "secops-plugin-")));
afterAll(() => rmSync(scratch, { recursive: true }));

const NEW_FLAGS = "--accept-capabilities --force --link";
const COPY = 'rm -rf "$copy"; cp -R "$3" "$copy"';

/**
 * A home with a fake `openclaw` that supports these flags and logs its calls. scripts/openclaw-proof uses the real one.
 */
function homeWithFakeOpenClaw(flags: string | undefined, install = COPY, uninstall = 'rm -r "$copy"'): Config {
  const home = mkdtempSync(join(scratch, "home-"));
  mkdirSync(join(home, ".openclaw/extensions"), { recursive: true });
  writeFileSync(join(home, ".openclaw/openclaw.json"), "{}");
  const script = `#!/bin/sh
    PATH=/usr/bin:/bin copy="\${OPENCLAW_STATE_DIR:-$HOME/.openclaw}/extensions/secops"
    [ "$3" = --help ] && { echo "${flags}"; exit; }
    echo "$2" $4 $5 >>"$HOME/calls"
    mkdir -p "$copy"
    if [ "$2" = install ]; then ${install}; else ${uninstall}; fi`;
  if (flags !== undefined) writeFileSync(join(home, "openclaw"), script, { mode: 0o700 });
  return loadConfig({}, { HOME: home, PATH: home });
}

function recordedCalls({ home }: Config): string {
  return readFileSync(join(home, "calls"), "utf8");
}

async function scanForChanges({ home }: Config, store: Store): Promise<string[]> {
  const source = stateSource({ path: join(home, ".openclaw"), home, env: {} }, RUNTIME_PROFILES);
  const batches = await Array.fromAsync(source.read((name) => readCursor(store, name)));
  for (const { cursors } of batches) store.write(() => writeCursors(store, cursors));
  return batches.flatMap(({ events }) => events.flatMap((event) => ("text" in event ? event.text : [])));
}

test("it installs with the flags that the release offers, in the state folder that was named", async () => {
  const config = homeWithFakeOpenClaw(NEW_FLAGS);
  const location = { stateDir: join(config.home, "other state") };
  const path = join(location.stateDir, "extensions/secops");
  expect(await installPlugin(config, { ...location, overrides: { mode: "ask" } })).toEqual({ installed: true, path });
  expect(recordedCalls(config)).toBe("install --force --accept-capabilities\n");
  expect(await pluginStatus(config, location)).toMatchObject({
    state: "current",
    installation: { overrides: { mode: "ask" } },
  });
  expect((await pluginStatus(config, {})).state).toBe("absent");
  appendFileSync(join(path, "index.js"), ";");
  expect((await pluginStatus(config, location)).state).toBe("different");
  expect(await uninstallPlugin(config, location)).toEqual({ removed: true, path });
  expect(await uninstallPlugin(config, location)).toEqual({ removed: false, path });
});

test("a release without --force has the earlier copy removed first", async () => {
  const config = homeWithFakeOpenClaw("--link --dangerously-force-unsafe-install");
  await installPlugin(config, { overrides: {} });
  await installPlugin(config, { overrides: {} });
  expect(recordedCalls(config)).toBe("install\nuninstall --force\ninstall\n");
});

test.each(["true", "echo is not managed by plugins config; exit 1"])(
  "files that OpenClaw leaves behind are removed: %s",
  async (script) => {
    const config = homeWithFakeOpenClaw("--link", COPY, script);
    await installPlugin(config, { overrides: {} });
    await uninstallPlugin(config, {});
    expect((await pluginStatus(config, {})).state).toBe("absent");
  },
);

test("without openclaw it leaves the folder, and a failed install is an error", async () => {
  const { installed, path } = await installPlugin(homeWithFakeOpenClaw(undefined), { overrides: {} });
  expect([installed, await Bun.file(join(path, "index.js")).exists()]).toEqual([false, true]);
  const install = (script: string): Promise<unknown> =>
    installPlugin(homeWithFakeOpenClaw(NEW_FLAGS, script), { overrides: {} });
  await expect(install("echo Bad config >&2; exit 1")).rejects.toThrow(/plugins install .*: Bad config/);
  await expect(install("true")).rejects.toThrow("does not hold the files");
});

test("an export does not write over other files", async () => {
  const config = homeWithFakeOpenClaw(undefined);
  await expect(writePlugin(config.home, config, {})).rejects.toThrow("it holds other files");
});

test("a scan expects our plugin, and no other under its name", async () => {
  const config = homeWithFakeOpenClaw(NEW_FLAGS);
  using store = openStore(join(config.home, "secops.db"));
  await scanForChanges(config, store);
  await installPlugin(config, { overrides: {}, store });
  expect(await scanForChanges(config, store)).toEqual([]);

  const { path } = await installPlugin(config, { overrides: { mode: "block" }, store });
  writeFileSync(join(path, "index.js"), "export default {};");
  expect(await scanForChanges(config, store)).toEqual([expect.stringContaining("New plugin secops")]);
});
