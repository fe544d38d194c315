import { expect, test } from "bun:test";
import { readdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { checkHealth } from "../../../src/app/health/mod.ts";
import { createRunner } from "../../../src/app/runner/mod.ts";
import { listFindings } from "../../../src/findings/mod.ts";
import { runnerLocalControl } from "../../../src/fleet/runner/cycle.ts";
import { collectCycle, type Runner, runCycle } from "../../../src/fleet/runner/mod.ts";
import {
  advisoryGroup,
  type FeedProgress,
  importRecords,
  matchPackages,
  refreshOsv,
} from "../../../src/supply-chain/mod.ts";
import { useFolders } from "../../db/scratch.ts";
import { zip } from "../advisories/fixtures.ts";
import { lock } from "../matching/fixtures.ts";
import { packument, SCRIPT } from "../releases/registry.ts";
import { daysAgo, type MockFeeds, useMockFeeds } from "./mock.ts";

const [newFeeds, newFolder] = [useMockFeeds(), useFolders()];

interface Advisory {
  id: string;
  modified: string;
  affected: object[];
}

function advisory(id: string, age: number, name = "other"): Advisory {
  return { id, modified: daysAgo(age), affected: [{ package: { ecosystem: "npm", name }, versions: ["1.0.0"] }] };
}

function zipOf(record: Advisory): Uint8Array<ArrayBuffer> {
  return new Uint8Array(zip([{ name: `${record.id}.json`, text: JSON.stringify(record), stored: true }]));
}

const EXPORTED = advisory("GHSA-0", 100);

function publish({ files }: MockFeeds, records: Advisory[]): void {
  files.set("/osv/npm/all.zip", zipOf(EXPORTED));
  for (const record of records) files.set(`/osv/npm/${record.id}.json`, record);
  const lines = [EXPORTED, ...records].map(({ id, modified }) => `${modified},${id}\r\n`);
  files.set("/osv/npm/modified_id.csv", lines.sort().reverse().join(""));
}

function round({ store, url }: MockFeeds, limit?: number): Promise<FeedProgress> {
  return refreshOsv(
    { store, source: { name: "osv", url: new URL(`${url}/osv`) } },
    { ecosystems: ["npm"], forceRefresh: true, limit },
  );
}

function stored({ store }: MockFeeds): string {
  return store.sqlite.query("SELECT id FROM advisories ORDER BY id").values().flat().join(" ").replaceAll("GHSA-", "");
}

function newRunner(feeds: MockFeeds, collectors: string[], env = {}): Runner {
  const config = feeds.config(collectors, { SECOPS_OSV_ECOSYSTEMS: "npm", ...env });
  return createRunner(feeds.store, config, { forceRefresh: true, warn: () => {} });
}

test("OSV: the export once, then a backlog over rounds, and a line that turns up behind the cursor", async () => {
  const feeds = newFeeds();
  const records = [advisory("GHSA-1", 30), advisory("GHSA-2", 20), advisory("GHSA-3", 10)];
  publish(feeds, records);
  expect(await round(feeds, 2)).toEqual({ counts: { added: 3, updated: 0, waiting: 1 }, problems: [] });
  expect(stored(feeds)).toBe("0 1 2");
  await round(feeds, 2);
  await round(feeds, 2);
  expect(feeds.requests.at(-2)).toBe("304 /osv/npm/modified_id.csv");
  publish(feeds, [...records, advisory("GHSA-4", 10.5)]);
  await round(feeds);
  expect(stored(feeds)).toBe("0 1 2 3 4");
  expect(feeds.requests.filter((line) => !line.endsWith(".csv"))).toHaveLength(5);
  expect(readdirSync(dirname(feeds.store.path)).join()).not.toContain("zip");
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
  const feeds = newFeeds();
  const records = [advisory("GHSA-1", 30), advisory("GHSA-2", 20), advisory("GHSA-3", 10)];
  publish(feeds, records);
  feeds.files.set(`/osv/npm/${file}`, bad);
  expect((await round(feeds)).problems).not.toEqual([]);
  expect(stored(feeds)).not.toContain("2");
  publish(feeds, records);
  expect((await round(feeds)).problems).toEqual([]);
  expect(stored(feeds)).toBe("0 1 2 3");
});

test.each([
  ["later", daysAgo(50)],
  ["the same", EXPORTED.modified],
])("OSV: a record that is withdrawn into [EMPTY] with %s `modified` closes its finding", async (_, modified) => {
  const feeds = newFeeds();
  publish(feeds, []);
  feeds.files.set("/osv/[EMPTY]/modified_id.csv", `${daysAgo(1)},GHSA-unknown\n`);
  await round(feeds);
  expect((await lock(feeds.store, "shop", ["other@1.0.0"])).opened).toBe(1);

  feeds.files.set("/osv/[EMPTY]/modified_id.csv", `${daysAgo(1)},GHSA-unknown\n${modified},GHSA-0\n`);
  expect((await round(feeds)).problems).toMatchObject([{ message: expect.stringContaining("GHSA-0.json") }]);
  feeds.files.set("/osv/[EMPTY]/GHSA-0.json", { id: "GHSA-0", modified, withdrawn: modified });
  expect(await round(feeds)).toEqual({ counts: { added: 0, updated: 1, waiting: 0 }, problems: [] });
  expect((await matchPackages(feeds.store)).closed).toBe(1);

  feeds.files.set("/osv/[EMPTY]/modified_id.csv", `${modified},GHSA-0\n`);
  await round(feeds);
  expect(advisoryGroup(feeds.store, "GHSA-0")?.withdrawn).toBe(true);
  expect(feeds.requests.filter((line) => line.includes("[EMPTY]") && !line.endsWith(".csv"))).toEqual([
    "404 /osv/[EMPTY]/GHSA-0.json",
    "200 /osv/[EMPTY]/GHSA-0.json",
  ]);
});

test.each([
  ["[EMPTY]", 403, 0],
  ["[EMPTY]", 404, 0],
  ["[EMPTY]", 500, 1],
  ["npm", 403, 1],
])("OSV: the index of %s answers %d, which makes %d problems", async (folder, status, count) => {
  const feeds = newFeeds();
  publish(feeds, []);
  feeds.files.set(`/osv/${folder}/modified_id.csv`, () => new Response("No", { status }));
  expect((await round(feeds)).problems).toHaveLength(count);
  const checks = checkHealth(feeds.store, feeds.config([])).checks.map(({ name }) => name);
  expect(checks.includes("osv_withdrawals")).toBe(folder === "npm" || count === 0);
});

test("KEV and EPSS degrade a cycle, are tried again at once, and then wait for their interval", async () => {
  const feeds = newFeeds();
  const cycle = (): ReturnType<typeof collectCycle> => collectCycle(newRunner(feeds, ["kev", "epss"]));
  feeds.files.set("/kev", { vulnerabilities: [] }).set("/epss", "<html>");
  const broken = { state: "degraded", reason: "broken_reply" };
  expect(await cycle()).toMatchObject({ state: "degraded", collectors: [{ name: "live" }, broken, broken] });
  const warnings = () => checkHealth(feeds.store, feeds.config([])).warnings.map(({ code }) => code);
  expect(warnings()).toContain("advisories_not_updated");
  feeds.files.set("/kev", { vulnerabilities: [{ cveID: "CVE-2026-1000" }] });
  feeds.files.set("/epss", Bun.gzipSync("cve,epss,percentile\nCVE-2026-1000,0.5,0.9\n"));
  const added = { counts: { added: 1 } };
  expect(await cycle()).toMatchObject({ state: "succeeded", collectors: [{ name: "live" }, added, added] });
  expect(warnings()).not.toContain("advisories_not_updated");
  expect((await cycle()).state).toBe("succeeded");
  expect(feeds.requests).toHaveLength(4);
});

test("one cycle leads from a lockfile to a finding and a candidate; a dry run makes no request", async () => {
  const [feeds, project] = [newFeeds(), newFolder()];
  const lock = { lockfileVersion: 3, packages: { "node_modules/widget": { version: "1.0.0" } } };
  writeFileSync(join(project, "package-lock.json"), JSON.stringify(lock));
  publish(feeds, [advisory("MAL-2026-1", 1, "widget")]);
  feeds.files.set(
    "/npm/widget",
    packument([
      ["1.0.0", 60],
      ["1.0.1", 1, SCRIPT],
    ]),
  );
  const runner = newRunner(feeds, ["npm", "osv"], { SECOPS_INVENTORY_PATHS: project });
  await collectCycle(createRunner(feeds.store, runner.config, { offline: true, warn: () => {} }));
  expect(feeds.requests).toEqual([]);
  expect((await runCycle(runner)).collectors).toMatchObject([
    { name: "live" },
    { name: "inventory", state: "succeeded", counts: { packages: 1 } },
    { name: "osv", state: "succeeded", counts: { new_findings: 1 } },
    { name: "npm", state: "succeeded", counts: { candidates: 1 } },
  ]);
  expect([...listFindings(feeds.store)]).toMatchObject([{ package: "pkgver:npm:widget@1.0.0" }]);
  expect(await Bun.file(join(runner.config.dataDir, "findings.json")).text()).toContain("MAL-2026-1");
});

test("research_package asks only a registry that is on", async () => {
  const feeds = newFeeds();
  await importRecords(feeds.store, [advisory("MAL-2026-1", 1, "@a/widget")]);
  feeds.files.set(
    "/npm/@a/widget",
    packument([
      ["0.9.0", 60],
      ["1.0.0", 1, SCRIPT],
    ]),
  );
  async function research(collectors: string[]): Promise<unknown> {
    const runner = newRunner(feeds, collectors);
    await runnerLocalControl(runner).queueCommand(
      { kind: "research_package", payload: { package: "pkgver:npm:@a/widget@1.0.0" } },
      { actor: "test" },
    );
    return (await runCycle(runner)).commands;
  }
  expect(await research([])).toMatchObject([{ detail: "advisories: 1, candidates: 0, registry: not asked" }]);
  expect(feeds.requests).toEqual([]);
  expect(await research(["npm"])).toMatchObject([{ detail: "advisories: 1, candidates: 1, registry: checked" }]);
});

test("OSV is asked for the inventory's ecosystems, and the cycle counts what the inventory could not check", async () => {
  const feeds = newFeeds();
  const project = join(feeds.config([]).dataDir, "project");
  await Bun.write(join(project, "action.yml"), "runs:\n  steps:\n    - uses: a/b@v1\n");
  await Bun.write(join(project, "mix.lock"), "%{}");
  const affected = [{ package: { ecosystem: "GitHub Actions", name: "a/b" }, versions: ["1.2.0"] }];
  feeds.files.set("/osv/GitHub Actions/all.zip", { id: "TEST-1", modified: "2025-01-01T00:00:00Z", affected });
  const runner = newRunner(feeds, ["osv"], { SECOPS_INVENTORY_PATHS: project, SECOPS_OSV_ECOSYSTEMS: undefined });
  expect((await runCycle(runner)).collectors).toMatchObject([
    { name: "live" },
    { name: "inventory", counts: { not_read: 1, not_compared: 1 } },
    { name: "osv", counts: { new_findings: 1 } },
  ]);
});
