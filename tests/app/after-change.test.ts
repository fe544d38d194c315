import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openStore, type Store, sqliteDriver, writeMeta } from "../../db/mod.ts";
import { afterChange } from "../../src/app/after-change.ts";
import { startChangeQueue } from "../../src/app/change-queue.ts";
import { exec, writeState } from "../../src/app/evaluation/mod.ts";
import { DAY_MS } from "../../src/base/mod.ts";
import { type Config, loadConfig } from "../../src/base/settings/mod.ts";
import { createClient } from "../../src/client/mod.ts";
import { type Finding, GUARD_POLICY_FILE } from "../../src/contracts/mod.ts";
import { loadPolicy } from "../../src/detection/rules/mod.ts";
import { listFindings, reviewPolicy, setStatus, writeReport } from "../../src/findings/mod.ts";
import { startServer } from "../../src/interfaces/http/local/mod.ts";
import { createOntology } from "../../src/ontology/mod.ts";
import { projectionBacklog } from "../../src/projection/mod.ts";
import type { Machine } from "../e2e/harness.ts";
import { INCIDENT, session } from "../e2e/stories.ts";
import { FindingFixture, ruleMatch } from "../findings/finding-fixture.ts";
import { configure, TOKENS, useServers } from "../interfaces/http/local/serving.ts";
import { until } from "../scan/until.ts";

const { newMachine, serve } = useServers();
/** Old enough for the health check to warn. */
const LAST_SCAN = new Date(Math.floor(Date.now() / 1000) * 1000 - 2 * DAY_MS);
const CLOSE = { to: "closed", actor: "alice" } as const;
const MALWARE = {
  id: "MAL-2026-1",
  modified: "2026-01-01T00:00:00Z",
  affected: [{ package: { ecosystem: "npm", name: "example-bad" }, versions: ["1.0.0"] }],
};

/** A SIEM collector on loopback that accepts everything, or responds with `status`. */
function startSiem(status = 200) {
  const bodies: string[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch(request) {
      bodies.push(await request.text());
      return Response.json({ text: "Success", code: 0 }, { status });
    },
  });
  return {
    settings: { SECOPS_SIEM_URL: `${server.url.origin}/services/collector/event`, SECOPS_SIEM_TOKEN: "example-token" },
    received: (id: string, text: string) => bodies.filter((body) => body.includes(id) && body.includes(text)).length,
    [Symbol.dispose]: () => void server.stop(true),
  };
}

function reportFile(machine: Machine): string {
  return join(machine.data, "findings.json");
}

function reportedStatus(machine: Machine, id: string): string | undefined {
  return machine.findings().find((finding) => finding.id === id)?.status;
}

function countSnapshots(machine: Machine): number {
  return readdirSync(join(machine.data, "findings")).length;
}

function isWritingReport(machine: Machine): boolean {
  return readdirSync(machine.data).some((name) => name.startsWith(".findings.json."));
}

function loadMachineConfig(machine: Machine): Config {
  return loadConfig({ dataDir: machine.data }, { HOME: machine.root });
}

function openMachineStore(machine: Machine): Store {
  return openStore(join(machine.data, "secops.db"));
}

async function projectedStatus(machine: Machine, id: string): Promise<unknown> {
  using store = openMachineStore(machine);
  const ontology = createOntology({ sql: sqliteDriver(store), workspace: "default", now: Date.now });
  return (await ontology.entity(`finding:svc:${id}`)).entity.properties.status;
}

/** A machine with one finding, whose last scan was two days ago. */
async function scannedMachine(settings: Record<string, string> = {}): Promise<{ machine: Machine; id: string }> {
  const machine = configure(newMachine(), settings);
  writeState(machine.state, [session("incident", INCIDENT)], "jsonl");
  await machine.scan();
  utimesSync(reportFile(machine), LAST_SCAN, LAST_SCAN);
  return { machine, id: machine.findings()[0]?.id ?? "" };
}

/** A machine whose store holds findings that no scan has reported or projected. */
function unscannedMachine(count: number): { machine: Machine; ids: string[] } {
  const machine = configure(newMachine());
  using book = new FindingFixture(machine.data);
  book.store.write(() =>
    book.record(...Array.from({ length: count }, (_, hour) => book.event(hour * 60, [ruleMatch("a", "LOW")]))),
  );
  writeMeta(book.store, "event_seq", count);
  return { machine, ids: Array.from(listFindings(book.store, { limit: 3 }), ({ id }) => id) };
}

/** The first IDs are at the top of the report, so they are written first. */
async function machineWithLargeReport(): Promise<{ machine: Machine; ids: string[] }> {
  const { machine, ids } = unscannedMachine(3000);
  using store = openMachineStore(machine);
  await afterChange(store, loadMachineConfig(machine), { warn: console.warn, report: "renew" });
  return { machine, ids };
}

async function serveWithClient(machine: Machine) {
  const server = await serve(machine);
  return { ...server, client: createClient({ url: server.url, tokens: TOKENS }) };
}

test.each<[string, (machine: Machine, id: string) => Promise<unknown>]>([
  ["from the command line", (machine, id) => machine.output("findings", "set-status", id, "closed")],
  ["over HTTP", async (machine, id) => (await serveWithClient(machine)).client.triage(id, { status: "closed" })],
  [
    "by a runner's command",
    async (machine, id) => {
      await machine.output("commands", "queue", "triage", "--finding", id, "--status", "closed");
      // With no path the runner's own scan finds nothing to read, and so leaves the report alone.
      await machine.output("runner", "--once");
    },
  ],
])("triage %s reaches the report, the ontology and the SIEM, and does not pass for a scan", async (_, close) => {
  using siem = startSiem();
  const { machine, id } = await scannedMachine(siem.settings);
  expect([siem.received(id, '"open"'), siem.received(id, '"closed"')]).toEqual([1, 0]);

  await close(machine, id);
  expect(await projectedStatus(machine, id)).toBe("closed");
  await until(() => siem.received(id, '"closed"') === 1);
  expect(reportedStatus(machine, id)).toBe("closed");
  expect([statSync(reportFile(machine)).mtime, countSnapshots(machine)]).toEqual([LAST_SCAN, 1]);
  expect((await machine.run("health")).code).toBe(1);

  await machine.scan();
  expect([(await machine.run("health")).code, countSnapshots(machine)]).toEqual([0, 2]);
  expect(siem.received(id, '"closed"')).toBe(1);
});

test("triage creates no report where no scan has written one", async () => {
  const { machine, ids } = unscannedMachine(2);
  await machine.output("findings", "set-status", ids[0], "closed");
  const server = await serveWithClient(machine);
  await server.client.triage(ids[1], { status: "closed" });
  expect(await server.stop()).toMatchObject({ code: 0 });
  expect([await projectedStatus(machine, ids[0]), await projectedStatus(machine, ids[1])]).toEqual([
    "closed",
    "closed",
  ]);
  expect(readdirSync(machine.data).filter((name) => name.startsWith("findings"))).toEqual([]);
  expect((await machine.run("health")).code).toBe(2);
});

test("a match that a server opens writes the report and a copy", async () => {
  const machine = configure(newMachine());
  writeState(machine.state, [session("install", [exec("npm install example-bad@1.0.0")])], "jsonl");
  await machine.scan();
  writeFileSync(join(machine.root, "advisory.json"), JSON.stringify(MALWARE));
  // While this trigger exists the import stores the advisory, and its matching fails.
  using store = openMachineStore(machine);
  store.sqlite.run("CREATE TRIGGER broken BEFORE INSERT ON match_queue BEGIN SELECT raise(ABORT, 'broken'); END");
  await machine.run("advisories", "import", join(machine.root, "advisory.json"));
  store.sqlite.run("DROP TRIGGER broken");
  rmSync(reportFile(machine));

  const changes = startChangeQueue(store, loadMachineConfig(machine), console.warn);
  await changes.afterChange();
  await changes.stop();
  expect(machine.findings().flatMap(({ advisories }) => advisories ?? [])).toEqual([MALWARE.id]);
  expect(countSnapshots(machine)).toBe(2);
});

test("triage in another store does not overwrite the report, unless that store wrote it", async () => {
  const { machine, id } = await scannedMachine();
  const other = unscannedMachine(1);
  const flags = ["--db-path", join(other.machine.data, "secops.db")];
  await machine.output("findings", "set-status", other.ids[0], "closed", ...flags);
  expect(machine.findings().map((finding) => finding.id)).toEqual([id]);

  await machine.output("findings", "report", ...flags);
  await machine.output("findings", "set-status", other.ids[0], "triaged", ...flags);
  expect(reportedStatus(machine, other.ids[0])).toBe("triaged");
});

function failInserts(machine: Machine, table: string, when = "1"): void {
  using db = new Database(join(machine.data, "secops.db"));
  db.run(`CREATE TRIGGER broken BEFORE INSERT ON ${table} WHEN ${when} BEGIN SELECT raise(ABORT, 'broken'); END`);
}

test.each<[string, (machine: Machine) => void, string]>([
  [
    "matching",
    (machine) => failInserts(machine, "meta", "new.key = 'matched_revision'"),
    "Package matching is out of date until the next scan",
  ],
  [
    "the guard's policy",
    (machine) => {
      mkdirSync(join(machine.data, GUARD_POLICY_FILE, "in-the-way"), { recursive: true });
    },
    "The guard's policy could not be updated, so it keeps the previous one",
  ],
  [
    "the report",
    (machine) => {
      rmSync(reportFile(machine));
      mkdirSync(reportFile(machine));
    },
    "findings.json is out of date until the next scan",
  ],
  ["the ontology", (machine) => failInserts(machine, "entities"), "The ontology is behind"],
  [
    "the webhook",
    (machine) => writeFileSync(join(machine.data, "config.toml"), "[notify_url]\nurl = 1\n"),
    "Cannot deliver notifications",
  ],
])("when %s fails, triage warns, the change is kept and the SIEM still gets it", async (_, breakStep, warning) => {
  using siem = startSiem();
  const { machine, id } = await scannedMachine(siem.settings);
  breakStep(machine);
  const { code, stderr } = await machine.run("findings", "set-status", id, "closed");
  expect([code, stderr.trimEnd().split("\n")]).toEqual([0, [expect.stringContaining(`warning: ${warning}`)]]);
  expect((await machine.json<Finding>("findings", "show", id)).status).toBe("closed");
  expect(siem.received(id, '"closed"')).toBe(1);
  expect(isWritingReport(machine)).toBe(false);
});

test("a SIEM that is down or wrongly configured only warns", async () => {
  using siem = startSiem(503);
  const { machine, id } = await scannedMachine();
  configure(machine, siem.settings);
  const warned = { code: 0, stderr: expect.stringContaining("warning: Cannot deliver findings to the SIEM") };
  expect(await machine.run("findings", "set-status", id, "triaged")).toMatchObject(warned);
  configure(machine);
  writeFileSync(join(machine.data, "config.toml"), "[siem_url]\nurl = 1\n");
  expect(await machine.run("findings", "set-status", id, "closed")).toMatchObject(warned);
  expect(reportedStatus(machine, id)).toBe("closed");
});

test("a server whose report fails warns, and writes the report after the next change", async () => {
  const { machine, id } = await scannedMachine();
  using store = openMachineStore(machine);
  const warnings: string[] = [];
  const changes = startChangeQueue(store, loadMachineConfig(machine), (message) => warnings.push(message));
  rmSync(reportFile(machine));
  mkdirSync(reportFile(machine));
  setStatus(store, [id], CLOSE);
  await changes.afterChange();
  await until(() => warnings.length > 0);

  rmSync(reportFile(machine), { recursive: true });
  writeFileSync(reportFile(machine), "{}");
  await changes.afterChange();
  await changes.stop();
  expect(reportedStatus(machine, id)).toBe("closed");
  expect(warnings).toEqual([expect.stringContaining("findings.json is out of date")]);
});

test("a server that is stopped at once still writes the report", async () => {
  const { machine, id } = await scannedMachine();
  const server = await serveWithClient(machine);
  await server.client.triage(id, { status: "closed" });
  expect(await server.stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining("warning") });
  expect([reportedStatus(machine, id), statSync(reportFile(machine)).mtime]).toEqual(["closed", LAST_SCAN]);
});

test("a server serves reads and writes while it writes a large report", async () => {
  const { machine, ids } = await machineWithLargeReport();
  // On this thread, so that the report advances only when the test waits, however busy the machine is.
  using store = openMachineStore(machine);
  const warnings: string[] = [];
  const warn = (message: string): unknown => warnings.push(message);
  const server = await startServer(store, loadMachineConfig(machine), { host: "127.0.0.1", port: 0, warn });
  const client = createClient({ url: server.url, tokens: TOKENS });
  await client.triage(ids[0], { status: "closed" });
  await until(() => isWritingReport(machine));
  await client.triage(ids[1], { status: "closed" });
  expect((await client.finding(ids[1])).status).toBe("closed");
  expect([isWritingReport(machine), reportedStatus(machine, ids[0])]).toEqual([true, "open"]);

  await server.stop();
  expect(warnings).toEqual([]);
  expect(ids.map((id) => reportedStatus(machine, id))).toEqual(["closed", "closed", "open"]);
});

test("a scan and a server that write at once leave a complete, current report", async () => {
  const { machine, ids } = await machineWithLargeReport();
  writeState(machine.state, [session("incident", INCIDENT)], "jsonl");
  const server = await serveWithClient(machine);
  await server.client.triage(ids[0], { status: "closed" });
  await until(() => isWritingReport(machine));

  let isScanning = true;
  const scan = machine.live().finally(() => {
    isScanning = false;
  });
  for (let round = 0; isScanning; round++) {
    await server.client.addNote(ids[1], `Note ${round}`);
    expect(machine.findings().length).toBeGreaterThanOrEqual(3000);
  }
  expect(await scan).toMatchObject({ new_findings: 1 });
  expect(await server.stop()).toMatchObject({ code: 0, stderr: expect.not.stringContaining("warning") });
  expect(readFileSync(reportFile(machine), "utf8")).toBe(await machine.output("findings", "list", "--json"));
  expect(isWritingReport(machine)).toBe(false);
});

test("a change made while the first report is being written is not lost", async () => {
  const { machine, ids } = unscannedMachine(150);
  using scanStore = openMachineStore(machine);
  using triageStore = openMachineStore(machine);
  let triage: Promise<unknown> | undefined;
  await writeReport(scanStore, machine.data, {
    async pause() {
      setStatus(triageStore, [ids[0]], CLOSE);
      triage = afterChange(triageStore, loadMachineConfig(machine), { warn: console.warn });
      await Promise.race([triage, Bun.sleep(1000)]);
    },
  });
  await triage;
  expect(reportedStatus(machine, ids[0])).toBe("closed");
});

test("a report that is paused does not break other writes on its caller's connection", async () => {
  const { machine, ids } = unscannedMachine(150);
  using store = openMachineStore(machine);
  using other = openMachineStore(machine);
  await writeReport(store, machine.data, {
    pause() {
      setStatus(other, [ids[0]], CLOSE);
      store.write(() => writeMeta(store, "run", 1));
    },
  });
  expect(machine.findings()).toHaveLength(150);
});

test("a change reaches the guard's policy and the report before the ontology's backlog is done", async () => {
  const { machine, ids } = unscannedMachine(3000);
  await machine.output("guard", "export");
  using store = openMachineStore(machine);
  await writeReport(store, machine.data);
  const warnings: string[] = [];
  const changes = startChangeQueue(store, loadMachineConfig(machine), (message) => warnings.push(message));
  await changes.afterChange();

  writeFileSync(join(machine.data, "config.toml"), 'trusted_hosts = ["trusted.example.com"]\n');
  reviewPolicy(store, await loadPolicy(machine.data));
  setStatus(store, [ids[0]], CLOSE);
  await changes.afterChange();
  expect(readFileSync(join(machine.data, GUARD_POLICY_FILE), "utf8")).toContain("trusted.example.com");
  expect(warnings).toEqual([]);

  await changes.stop();
  expect(reportedStatus(machine, ids[0])).toBe("closed");
  expect(projectionBacklog(store, "default")).toBeGreaterThan(0);
  expect(warnings).toEqual([expect.stringMatching(/^The ontology is behind.*the server is stopping$/)]);
});

async function guardedMachine() {
  const machine = newMachine();
  const advisory = join(machine.root, "advisory.json");
  writeFileSync(advisory, JSON.stringify(MALWARE));
  await machine.output("advisories", "import", advisory);
  await machine.output("guard", "export");
  return { machine, exported: () => readFileSync(join(machine.data, GUARD_POLICY_FILE), "utf8") };
}

test("a change to another store leaves the guard's malicious packages alone", async () => {
  const { machine, exported } = await guardedMachine();
  await machine.output("cases", "open", "Elsewhere", "--db-path", join(machine.root, "other.db"));
  expect(exported()).toContain("example-bad");
});

test("a rule that is switched off by hand stays in the guard until the scan that reports the edit", async () => {
  const { machine, exported } = await guardedMachine();
  writeState(machine.state, [session("quiet", [exec("ls")])], "jsonl");
  await machine.live();
  writeFileSync(join(machine.data, "config.toml"), "[rules.key-store-read]\nenabled = false\n");
  await machine.output("cases", "open", "Unrelated");
  expect(exported()).toContain('"id":"key-store-read"');
  await machine.live();
  expect(exported()).not.toContain('"id":"key-store-read"');
  expect(machine.findings()).toMatchObject([{ rules: ["policy-changed-without-approval"] }]);
});
