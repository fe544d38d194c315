import { expect, test } from "bun:test";
import { readMeta } from "../../../db/mod.ts";
import { findingsCsv, listFindings, readFinding, setDisposition, setStatus } from "../../../src/findings/mod.ts";
import { checkHosted } from "../../../src/ontology/mod.ts";
import { hostedPages, projectChanges } from "../../../src/projection/mod.ts";
import { importRecords, matchPackages } from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { openMachineStore, openOntology } from "../../projection/graph.ts";
import { advisory, lock, onlyFinding, packageFindings, publish } from "./fixtures.ts";

const newMachine = useMachines();
const [GHSA, CVE, workspace] = ["GHSA-aaaa-bbbb-cccc", "CVE-2021-1000", "default"];
const flaw = (fields = {}): object => advisory(GHSA, "pad", { fixed: "1.2.0", aliases: [CVE], ...fields });

test("two lockfiles give one finding with both as evidence, whichever side comes first, and a rerun changes nothing", async () => {
  using store = openMachineStore(newMachine());
  await lock(store, "shop", ["pad@1.0.0", "other@1.0.0"]);
  expect(await publish(store, flaw())).toMatchObject({ opened: 1, severity_breakdown: { HIGH: 1 } });
  expect((await lock(store, "blog", ["pad@1.0.0"])).opened).toBe(0);
  const finding = onlyFinding(store);
  expect(finding).toMatchObject({ package: "pkgver:npm:pad@1.0.0", advisories: [GHSA], session: null });
  expect(finding.attack_types).toEqual(["vulnerability"]);
  expect(finding.evidence.map(({ locator }) => locator.split("/")[2]).sort()).toEqual(["blog", "shop"]);
  expect(finding.rule_details[0]?.advice).toContain("1.2.0");
  expect(store.sqlite.query("SELECT 1 FROM alerts").all()).toHaveLength(1);
  expect([...listFindings(store, { search: GHSA.toLowerCase() })]).toEqual([finding]);
  expect([...findingsCsv([finding])][1]).toEndWith(`pkgver:npm:pad@1.0.0,${GHSA}`);

  const revision = readMeta(store, "revision");
  await matchPackages(store);
  expect(readMeta(store, "revision")).toBe(revision);

  using elsewhere = openMachineStore(newMachine());
  await publish(elsewhere, flaw());
  await lock(elsewhere, "shop", ["pad@1.0.0"]);
  expect(onlyFinding(elsewhere).id).not.toBe(finding.id);
});

test("a finding keeps its ID when an alias arrives, and of two that turn out to be one the triaged one stays", async () => {
  using store = openMachineStore(newMachine());
  await lock(store, "shop", ["pad@1.0.0"]);
  await publish(store, flaw({ aliases: [] }), advisory("OSV-2021-7", "pad"));
  const [kept, twin] = ["OSV-2021-7", GHSA].map((id) => packageFindings(store).find((f) => f.advisories?.[0] === id));
  setDisposition(store, [kept?.id ?? ""], { to: "true_positive", actor: "dana" });
  expect(await publish(store, flaw({ aliases: [CVE, "OSV-2021-7"] }))).toMatchObject({ opened: 0, closed: 1 });
  expect([...listFindings(store, { needsAttention: true })]).toMatchObject([
    { id: kept?.id, disposition: "true_positive", advisories: [GHSA, "OSV-2021-7"] },
  ]);
  expect(readFinding(store, twin?.id ?? "").notes[0]?.text).toContain(kept?.id ?? "?");
  expect((await publish(store, flaw({ aliases: [] }))).opened).toBe(1);
});

test("a dependency that is gone closes its finding, and its return reopens it unless an analyst dismissed it", async () => {
  using store = openMachineStore(newMachine());
  await publish(store, flaw());
  await lock(store, "shop", ["pad@1.0.0"]);
  const { id } = onlyFinding(store);
  async function leaveAndReturn(): Promise<string> {
    await lock(store, "shop", ["pad@1.2.0"]);
    expect(onlyFinding(store).status).toBe("closed");
    await lock(store, "shop", ["pad@1.0.0"]);
    return onlyFinding(store).status;
  }
  expect(await leaveAndReturn()).toBe("open");
  setDisposition(store, [id], { to: "accepted_risk", actor: "dana" });
  expect(await leaveAndReturn()).toBe("closed");
  setDisposition(store, [id], { to: "true_positive", actor: "dana" });
  expect(await leaveAndReturn()).toBe("open");
  setDisposition(store, [id], { to: "unreviewed", actor: "dana" });
  setStatus(store, [id], { to: "closed", actor: "dana" });
  expect(await leaveAndReturn()).toBe("closed");
});

test("matching that is cut short, or runs twice at once, opens each finding once", async () => {
  const machine = newMachine();
  using store = openMachineStore(machine);
  using second = openMachineStore(machine);
  const names = Array.from({ length: 600 }, (_, n) => `pad${n}`);
  await lock(
    store,
    "shop",
    names.map((name) => `${name}@1.0.0`),
  );
  await importRecords(
    store,
    names.map((name, n) => advisory(`OSV-2021-${n}`, name)),
  );
  const pause = async (): Promise<void> => {
    if (store.sqlite.query("SELECT 1 FROM findings").get()) throw new Error("stopped");
  };
  await expect(matchPackages(store, { pause })).rejects.toThrow("stopped");
  const before = packageFindings(store).length;
  const [a, b] = await Promise.all([matchPackages(store), matchPackages(second)]);
  expect(Math.min(before, a.opened, b.opened)).toBeGreaterThan(0);
  expect([before + a.opened + b.opened, packageFindings(store).length]).toEqual([600, 600]);
});

test("the ontology has only the advisories that affect our packages, leads to where they are deployed, and drops the withdrawn", async () => {
  using store = openMachineStore(newMachine());
  const ontology = openOntology(store);
  await lock(store, "shop", ["pad@1.0.0"], "web-1");
  await publish(store, flaw(), advisory("OSV-2021-8", "other"), advisory("MAL-2021-9", "pad"));
  await projectChanges(store, { workspace });
  const reached = (await ontology.lineage(CVE)).downstream.map(({ id }) => id);
  expect(reached).toContain("asset:svc:web-1");
  expect(reached).toContain("repository:git.example.com:team/shop");
  expect((await ontology.entity(GHSA)).entity.properties).toMatchObject({ severity: "HIGH", malicious: false });
  await expect(ontology.entity("OSV-2021-8")).rejects.toThrow();

  const [malware, vulnerable] = packageFindings(store).map(({ id }) => id);
  expect((await ontology.risk(malware ?? "")).factors.exploitability.value).toBe(1);
  expect((await ontology.risk(vulnerable ?? "")).factors.exploitability.value).toBeNull();
  setDisposition(store, [malware ?? ""], { to: "false_positive", actor: "dana" });
  await projectChanges(store, { workspace });
  expect((await ontology.risk("asset:svc:web-1")).factors.severity.value).toBe(0.8);

  expect((await publish(store, flaw({ withdrawn: "2024-02-01T00:00:00Z" }))).closed).toBe(1);
  await projectChanges(store, { workspace });
  await expect(ontology.entity(GHSA)).rejects.toThrow();
});

test("the edge is sent a fixed title, the package and its advisories, and no path", async () => {
  using store = openMachineStore(newMachine());
  using hosted = openMachineStore(newMachine());
  const edge = openOntology(hosted);
  await lock(store, "shop", ["pad@1.0.0"]);
  await publish(store, flaw());
  for (const { bodies } of hostedPages(store, {
    workspace,
    runner: "build-1",
    destination: "https://edge.example.com",
  })) {
    for (const body of bodies) {
      checkHosted(body);
      expect(JSON.stringify(body)).not.toContain("shop");
      await edge.sync(body, { actor: "test" });
    }
  }
  const { downstream } = await edge.lineage(GHSA);
  expect(downstream.find(({ type }) => type === "finding")).toMatchObject({
    name: "A dependency is vulnerable",
    properties: { package: "pkgver:npm:pad@1.0.0", advisories: [GHSA] },
  });
  expect(downstream.map(({ name }) => name)).toContain("build-1");
});

test("the risk of a lockfile finds its one bad version among more than a walk covers", async () => {
  using store = openMachineStore(newMachine());
  const calm = Array.from({ length: 600 }, (_, n) => `calm-${n}@1.0.0`);
  await lock(store, "shop", [...calm, "pad@1.0.0"], "web-1");
  await publish(store, flaw());
  await projectChanges(store, { workspace });
  const [manifest] = (await openOntology(store).search({ type: "manifest" })).items;
  expect((await openOntology(store).risk(manifest?.id ?? "")).factors.severity.value).toBe(0.8);
});
