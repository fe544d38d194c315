import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openDataStore } from "../../src/app/existing-store.ts";
import { probeHealth } from "../../src/app/health/mod.ts";
import { runLive } from "../../src/app/scan.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import { readWarnings } from "../../src/warnings/mod.ts";
import { Receiver } from "../delivery/receiver.ts";
import { filesUnder, useMachines } from "../e2e/harness.ts";
import { incidents, scanSessions } from "../projection/graph.ts";

const newMachine = useMachines();

async function scanned() {
  const machine = newMachine();
  await scanSessions(machine, incidents(1));
  const config = loadConfig({ dataDir: machine.data }, { HOME: machine.root });
  return { machine, config, report: join(machine.data, "findings.json") };
}

const EMPTY = {
  "no bytes": (path) => truncateSync(path),
  "one byte": (path) => truncateSync(path, 1),
  "no tables": (path) => {
    rmSync(path);
    using database = new Database(path);
    database.run("CREATE TABLE t (a); DROP TABLE t");
  },
};

test.each(Object.keys(EMPTY))("a store with %s is refused, and no file changes", async (kind) => {
  const { machine, config } = await scanned();
  EMPTY[kind](config.dbPath);
  const contents = () =>
    filesUnder(machine.data).flatMap((path) => (path.endsWith(".lock") ? [] : [path, readFileSync(path)]));
  const before = contents();
  expect(() => openDataStore(config, console.error)).toThrow(
    /it is empty.*secops restore FILE.*replay.*dismiss store_gone/,
  );
  expect(probeHealth(() => config).state).toBe("critical");
  expect(contents()).toEqual(before);
});

test("commands refuse an emptied store, and the webhook hears of it once", async () => {
  const { machine, config, report } = await scanned();
  using webhook = new Receiver();
  writeFileSync(join(machine.data, "secops.env"), `SECOPS_NOTIFY_URL=${webhook.origin}\n`);
  const before = readFileSync(report, "utf8");
  truncateSync(config.dbPath);
  for (const args of [["daily", machine.state, "--fail-on", "high"], ["live"], ["check"], ["doctor"]]) {
    const { code, stdout, stderr } = await machine.run(...args);
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(/it\s+is\s+empty/)]);
  }
  expect([readFileSync(report, "utf8"), readFileSync(config.dbPath).length]).toEqual([before, 0]);
  expect(webhook.bodies()).toMatchObject([{ type: "warning", warnings: ["scan_failed"] }]);
});

test("a store elsewhere is known by its lock files, and a first or a second store is no loss", async () => {
  const { machine, config } = await scanned();
  const second = { ...config, dbPath: join(machine.root, "second.db") };
  // As mktemp leaves it.
  writeFileSync(second.dbPath, "");
  {
    using store = openDataStore(second, console.error);
    expect((await runLive(store, second, { paths: [machine.state] })).warnings).toEqual([]);
  }
  const elsewhere = { ...second, dataDir: join(machine.root, "new") };
  truncateSync(second.dbPath);
  expect(() => openDataStore(elsewhere, console.error)).toThrow("it is empty");
  rmSync(second.dbPath);
  expect(readWarnings(undefined, elsewhere)).toMatchObject([{ code: "store_gone" }]);

  const first = { ...elsewhere, dbPath: join(machine.root, "first.db") };
  writeFileSync(first.dbPath, "");
  using store = openDataStore(first, console.error);
  expect(readWarnings(store, first)).toEqual([]);
});

test("a store that has gone warns until it is dismissed, keeps its report, and is rebuilt from replay files", async () => {
  const { machine, config, report } = await scanned();
  const before = readFileSync(report, "utf8");
  rmSync(config.dbPath);
  expect(probeHealth(() => config)).toMatchObject({ state: "warning", warnings: [{ code: "store_gone" }] });
  expect(existsSync(config.dbPath)).toBe(false);

  const { stdout, stderr } = await machine.run("live", machine.replayFolder, "--json");
  expect(JSON.parse(stdout)).toMatchObject({ needs_attention: { CRITICAL: 1 }, warnings: [{ code: "store_gone" }] });
  expect(stderr).toContain("The store was removed");
  const kept = readdirSync(machine.data).filter((name) => name.startsWith("findings.lost-"));
  expect(kept.map((name) => readFileSync(join(machine.data, name), "utf8"))).toEqual([before]);
  expect((await machine.run("findings", "list")).stderr).toContain("The store was removed");
  await machine.output("warnings", "dismiss", "store_gone");
  expect(probeHealth(() => config).state).toBe("ok");
});

test.each([rmSync, truncateSync])("a store that is lost while it is open is not scanned into (%#)", async (lose) => {
  const { machine, config, report } = await scanned();
  const before = readFileSync(report, "utf8");
  using store = openDataStore(config, console.error);
  lose(config.dbPath);
  await expect(runLive(store, config, { paths: [machine.state] })).rejects.toThrow("removed or emptied");
  expect(readWarnings(store, config)).toMatchObject([{ code: "store_gone" }]);
  expect(readFileSync(report, "utf8")).toBe(before);
});
