import { expect, test } from "bun:test";
import { readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { createRunner } from "../../../src/app/runner/mod.ts";
import { listFindings } from "../../../src/findings/mod.ts";
import { ownCoordinator } from "../../../src/fleet/runner/cycle.ts";
import { collect, type Runner, runCycle } from "../../../src/fleet/runner/mod.ts";
import { type FeedProgress, importRecords, refreshOsv } from "../../../src/supply-chain/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { packument, SCRIPT } from "../releases/registry.ts";
import { daysAgo, useWorlds, type World } from "./mock.ts";

const [newWorld, newFolder] = [useWorlds(), useFolders()];

interface Advisory {
  id: string;
  modified: string;
  affected: object[];
}

function advisory(id: string, age: number, name = "other"): Advisory {
  return { id, modified: daysAgo(age), affected: [{ package: { ecosystem: "npm", name }, versions: ["1.0.0"] }] };
}

/** An archive of one stored entry. */
function zipOf(record: Advisory): Uint8Array<ArrayBuffer> {
  const [name, data] = [Buffer.from(`${record.id}.json`), Buffer.from(JSON.stringify(record))];
  const words = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);
  const common = Buffer.concat([Buffer.alloc(10), words(Bun.hash.crc32(data), data.length, data.length, name.length)]);
  const local = Buffer.concat([words(0x04034b50), common, name, data]);
  const central = Buffer.concat([words(0x02014b50), Buffer.alloc(2), common, Buffer.alloc(14), name]);
  const end = Buffer.concat([words(0x06054b50, 0, 0x10001, central.length, local.length), Buffer.alloc(2)]);
  return new Uint8Array(Buffer.concat([local, central, end]));
}

const EXPORTED = advisory("GHSA-0", 100);

function publish({ files }: World, records: Advisory[]): void {
  files.set("/osv/npm/all.zip", zipOf(EXPORTED));
  for (const record of records) files.set(`/osv/npm/${record.id}.json`, record);
  const lines = [EXPORTED, ...records].map(({ id, modified }) => `${modified},${id}\r\n`);
  files.set("/osv/npm/modified_id.csv", lines.sort().reverse().join(""));
}

function round({ store, url }: World, limit?: number): Promise<FeedProgress> {
  return refreshOsv(
    { store, source: { name: "osv", url: new URL(`${url}/osv`) } },
    { ecosystems: ["npm"], eager: true, limit },
  );
}

function stored({ store }: World): string {
  return store.sqlite.query("SELECT id FROM advisories ORDER BY id").values().flat().join(" ").replaceAll("GHSA-", "");
}

function runnerOf(world: World, collectors: string[], env = {}): Runner {
  const config = world.config(collectors, { SECOPS_OSV_ECOSYSTEMS: "npm", ...env });
  return createRunner(world.store, config, { eager: true, warn: () => {} });
}

test("OSV: the export once, then a backlog over rounds, and a line that turns up behind the cursor", async () => {
  const world = newWorld();
  const records = [advisory("GHSA-1", 30), advisory("GHSA-2", 20), advisory("GHSA-3", 10)];
  publish(world, records);
  expect(await round(world, 2)).toEqual({ counts: { added: 3, updated: 0, waiting: 1 }, problems: [] });
  expect(stored(world)).toBe("0 1 2");
  await round(world, 2);
  await round(world, 2);
  expect(world.requests.at(-1)).toBe("304 /osv/npm/modified_id.csv");
  publish(world, [...records, advisory("GHSA-4", 10.5)]);
  await round(world);
  expect(stored(world)).toBe("0 1 2 3 4");
  expect(world.requests.filter((line) => !line.endsWith(".csv"))).toHaveLength(5);
  expect(readdirSync(dirname(world.store.path)).join()).not.toContain("zip");
});

test.each([
  ["all.zip", zipOf(EXPORTED).slice(0, 60)],
  ["all.zip", ""],
  ["modified_id.csv", "<html>"],
  ["modified_id.csv", `${daysAgo(11)},GHSA-3\n2026-0`],
  ["GHSA-2.json", '{"id":'],
  ["GHSA-2.json", "[]"],
  ["GHSA-2.json", () => new Response(null, { status: 404 })],
  ["GHSA-2.json", () => new Response(null, { status: 429 })],
])("OSV: a bad %s is reported, and nothing is lost", async (file, bad) => {
  const world = newWorld();
  const records = [advisory("GHSA-1", 30), advisory("GHSA-2", 20), advisory("GHSA-3", 10)];
  publish(world, records);
  world.files.set(`/osv/npm/${file}`, bad);
  expect((await round(world)).problems).not.toEqual([]);
  expect(stored(world)).not.toContain("2");
  publish(world, records);
  expect((await round(world)).problems).toEqual([]);
  expect(stored(world)).toBe("0 1 2 3");
});

test("KEV and EPSS degrade a cycle, are tried again at once, and then rest", async () => {
  const world = newWorld();
  const cycle = (): ReturnType<typeof collect> => collect(runnerOf(world, ["kev", "epss"]));
  world.files.set("/kev", { vulnerabilities: [] }).set("/epss", "<html>");
  const broken = { state: "degraded", reason: "broken_reply" };
  expect(await cycle()).toMatchObject({ state: "degraded", collectors: [{ name: "live" }, broken, broken] });
  world.files.set("/kev", { vulnerabilities: [{ cveID: "CVE-2026-1000" }] });
  world.files.set("/epss", Bun.gzipSync("cve,epss,percentile\nCVE-2026-1000,0.5,0.9\n"));
  const added = { counts: { added: 1 } };
  expect(await cycle()).toMatchObject({ state: "succeeded", collectors: [{ name: "live" }, added, added] });
  expect((await cycle()).state).toBe("succeeded");
  expect(world.requests).toHaveLength(4);
});

test("one cycle leads from a lockfile to a finding and a candidate; a dry run asks nobody", async () => {
  const [world, project] = [newWorld(), newFolder()];
  const lock = { lockfileVersion: 3, packages: { "node_modules/widget": { version: "1.0.0" } } };
  writeFileSync(join(project, "package-lock.json"), JSON.stringify(lock));
  publish(world, [advisory("MAL-2026-1", 1, "widget")]);
  world.files.set(
    "/npm/widget",
    packument([
      ["1.0.0", 60],
      ["1.0.1", 1, SCRIPT],
    ]),
  );
  const runner = runnerOf(world, ["npm", "osv"], { SECOPS_INVENTORY_PATHS: project });
  await collect(createRunner(world.store, runner.config, { offline: true, warn: () => {} }));
  expect(world.requests).toEqual([]);
  expect((await runCycle(runner)).collectors).toMatchObject([
    { name: "live" },
    { name: "inventory", state: "succeeded", counts: { packages: 1 } },
    { name: "osv", state: "succeeded", counts: { new_findings: 1 } },
    { name: "npm", state: "succeeded", counts: { candidates: 1 } },
  ]);
  expect([...listFindings(world.store)]).toMatchObject([{ package: "pkgver:npm:widget@1.0.0" }]);
  expect(await Bun.file(join(runner.config.dataDir, "findings.json")).text()).toContain("MAL-2026-1");
});

test("research_package asks only a registry that is on", async () => {
  const world = newWorld();
  await importRecords(world.store, [advisory("MAL-2026-1", 1, "@a/widget")]);
  world.files.set(
    "/npm/@a/widget",
    packument([
      ["0.9.0", 60],
      ["1.0.0", 1, SCRIPT],
    ]),
  );
  async function research(collectors: string[]): Promise<unknown> {
    const runner = runnerOf(world, collectors);
    await ownCoordinator(runner).queueCommand(
      { kind: "research_package", payload: { package: "pkgver:npm:@a/widget@1.0.0" } },
      { actor: "test" },
    );
    return (await runCycle(runner)).commands;
  }
  expect(await research([])).toMatchObject([{ detail: "advisories: 1, candidates: 0, registry: not asked" }]);
  expect(world.requests).toEqual([]);
  expect(await research(["npm"])).toMatchObject([{ detail: "advisories: 1, candidates: 1, registry: checked" }]);
});
