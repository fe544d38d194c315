import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { entity, link, useGraphs } from "./graph.ts";

const newGraph = useGraphs();
const [PACKAGE, BAD, CLEAN] = ["pkg:npm:x", "pkgver:npm:x@6.6.6", "pkgver:npm:x@1.0.0"];
const [MALWARE, FLAW, CVE] = ["advisory:osv:MAL-1", "advisory:osv:GHSA-2", "vulnerability:nvd:CVE-2026-2"];
const [LAPTOP, PROD, ANA, OPS] = ["asset:edge:laptop", "asset:edge:prod", "owner:org:ana", "owner:org:ops"];
const [ON_LAPTOP, ON_PROD, FINDING] = ["manifest:svc:laptop", "manifest:svc:prod", "finding:svc:f"];

function has(manifest, version, asset) {
  return [link(manifest, "MANIFEST_DECLARES_DEPENDENCY", version), link(manifest, "MANIFEST_ON_ASSET", asset)];
}

function found(finding, version, ...assets) {
  return [link(finding, "FINDING_ON_VERSION", version), ...assets.map((to) => link(finding, "FINDING_ON_ASSET", to))];
}

/** A malicious version on a laptop, and a clean one in production. */
async function twoMachines(relationships = [], properties = {}) {
  const graph = newGraph();
  await graph.draw(
    link(PACKAGE, "PACKAGE_HAS_VERSION", BAD),
    link(PACKAGE, "PACKAGE_HAS_VERSION", CLEAN),
    link(BAD, "VERSION_AFFECTED_BY_ADVISORY", MALWARE),
    ...has(ON_LAPTOP, BAD, LAPTOP),
    ...has(ON_PROD, CLEAN, PROD),
    link(LAPTOP, "OWNED_BY", ANA),
    link(PROD, "OWNED_BY", OPS),
    ...relationships,
  );
  const all = {
    [MALWARE]: { malicious: true },
    [LAPTOP]: { criticality: "low", exposure: "isolated" },
    [PROD]: { criticality: "critical", exposure: "internet" },
    ...properties,
  };
  await graph.send({ entities: Object.entries(all).map(([id, properties]) => entity(id, { properties })) });
  return graph;
}

/** Severity, exploitability, criticality and reachability. */
async function factorsOf(graph, id) {
  return Object.values((await graph.risk(id)).factors)
    .map(({ value }) => value)
    .slice(0, 4);
}

test("a package does not join a malicious version to the machine that has a clean one", async () => {
  const graph = await twoMachines();
  expect(await factorsOf(graph, PACKAGE)).toEqual([1, 1, 0.25, 0.3]);
  expect((await graph.risk(PACKAGE)).path).toEqual([MALWARE, BAD, ON_LAPTOP, LAPTOP]);
  for (const id of [CLEAN, PROD, OPS]) expect([id, (await graph.risk(id)).level]).toEqual([id, "UNKNOWN"]);
});

test("an owner is judged by their own machine, also when one finding is on two", async () => {
  const graph = await twoMachines([...has(ON_PROD, BAD, PROD), ...found(FINDING, BAD, LAPTOP, PROD)], {
    [FINDING]: { severity: "CRITICAL", advisories: ["MAL-1"] },
  });
  for (const id of [ANA, LAPTOP, ON_LAPTOP]) expect([id, await factorsOf(graph, id)]).toEqual([id, [1, 1, 0.25, 0.3]]);
  for (const id of [OPS, FINDING, PACKAGE]) expect([id, await factorsOf(graph, id)]).toEqual([id, [1, 1, 1, 1]]);
});

test("a repository reaches the machines of its own manifests", async () => {
  const repository = "repository:local:ab";
  const graph = await twoMachines(
    [
      link(repository, "REPOSITORY_HAS_MANIFEST", ON_LAPTOP),
      link(FINDING, "FINDING_IN_REPOSITORY", repository),
      ...found(FINDING, BAD, LAPTOP, PROD),
    ],
    { [FINDING]: { severity: "CRITICAL", advisories: ["MAL-1"] } },
  );
  expect(await factorsOf(graph, repository)).toEqual([1, 1, 0.25, 0.3]);
});

test("criticality and exposure come from one asset, or from a service and its host", async () => {
  const service = "service:svc:shop";
  const graph = await twoMachines([...has(ON_PROD, BAD, PROD), link(service, "RUNS_ON_ASSET", LAPTOP)], {
    [LAPTOP]: { criticality: "low", exposure: "internet" },
    [PROD]: { criticality: "critical", exposure: "isolated" },
    [service]: { criticality: "high" },
  });
  expect(await factorsOf(graph, BAD)).toEqual([1, 1, 1, 0.3]);
  expect(await factorsOf(graph, service)).toEqual([null, null, 0.75, 1]);
});

test("severity and exploitability come from one flaw", async () => {
  const graph = await twoMachines(
    [link(BAD, "VERSION_AFFECTED_BY_ADVISORY", FLAW), link(FLAW, "ADVISORY_DESCRIBES_VULNERABILITY", CVE)],
    { [MALWARE]: { severity: "critical", epss: 0.1 }, [FLAW]: { severity: "low" }, [CVE]: { kev: true } },
  );
  for (const id of [BAD, LAPTOP, MALWARE]) expect([id, await factorsOf(graph, id)]).toEqual([id, [1, 0.1, 0.25, 0.3]]);
  for (const id of [FLAW, CVE]) expect([id, await factorsOf(graph, id)]).toEqual([id, [0.25, 1, 0.25, 0.3]]);
});

test("what else a session did is no threat to a version that it installed, nor the reverse", async () => {
  const [run, alert] = ["automation_run:codex:s", "alert:svc:f-1"];
  const graph = await twoMachines(
    [
      link(run, "RUN_INSTALLED_PACKAGE", CLEAN),
      link(run, "RUN_INSTALLED_PACKAGE", BAD),
      link(run, "RUNS_ON_ASSET", LAPTOP),
      link(run, "RUN_PRODUCED_RESULT", FINDING),
      link(FINDING, "FINDING_ON_ASSET", LAPTOP),
      link(alert, "ALERT_DERIVED_FROM_FINDING", FINDING),
    ],
    { [FINDING]: { severity: "HIGH", outcome: "failed" } },
  );
  expect((await graph.risk(CLEAN)).level).toBe("UNKNOWN");
  for (const id of [FINDING, alert]) expect([id, await factorsOf(graph, id)]).toEqual([id, [0.8, 0.5, 0.25, 0.3]]);
  expect(await factorsOf(graph, run)).toEqual([1, 1, 0.25, 0.3]);
});

test("a finding applies to the machines that it names, and everywhere if it names none", async () => {
  const properties = { [FINDING]: { severity: "HIGH" } };
  const placed = await twoMachines(found(FINDING, CLEAN, LAPTOP), properties);
  expect((await placed.risk(PROD)).level).toBe("UNKNOWN");
  expect(await factorsOf(placed, CLEAN)).toEqual([0.8, null, 0.25, 0.3]);
  const general = await twoMachines(found(FINDING, CLEAN), properties);
  for (const id of [PROD, CLEAN]) expect([id, await factorsOf(general, id)]).toEqual([id, [0.8, null, 1, 1]]);
});

test("an install that was denied does not put the version on its machine", async () => {
  const graph = await twoMachines(found(FINDING, BAD, PROD), { [FINDING]: { severity: "LOW", outcome: "denied" } });
  expect((await graph.risk(MALWARE)).path.at(-1)).toBe(LAPTOP);
  expect((await graph.risk(PROD)).path).toEqual([FINDING, PROD]);
});

test("one machine's triage does not clear another", async () => {
  const graph = await twoMachines([...has(ON_PROD, BAD, PROD), ...found(FINDING, BAD, LAPTOP)], {
    [FINDING]: { severity: "CRITICAL", advisories: ["MAL-1"], status: "closed" },
  });
  expect([(await graph.risk(ANA)).score, (await graph.risk(OPS)).level]).toEqual([0, "CRITICAL"]);
  expect((await graph.risk(BAD)).level).toBe("CRITICAL");
});

test("an installed threat is preferred to an equal one that is nowhere", async () => {
  const other = "pkgver:npm:x@6.6.7";
  const graph = await twoMachines([
    link(PACKAGE, "PACKAGE_HAS_VERSION", other),
    link(other, "VERSION_AFFECTED_BY_ADVISORY", MALWARE),
  ]);
  expect((await graph.risk(PACKAGE)).path.at(-1)).toBe(LAPTOP);
});

test("evidence is the path's own, and its holder is named", async () => {
  const graph = await twoMachines([link(CLEAN, "VERSION_AFFECTED_BY_ADVISORY", FLAW)], { [FLAW]: { severity: "low" } });
  const references = (entity_id, ...locators) => locators.map((locator) => ({ entity_id, locator, summary: "" }));
  await graph.send({ evidence: [...references(FLAW, "a", "b", "c"), ...references(MALWARE, "a")] });
  expect((await graph.risk(PACKAGE)).factors.evidence).toEqual({
    value: 0.33,
    reason: `${MALWARE} has 1 of the 3 evidence references that would count in full`,
  });
  expect((await graph.entity(PACKAGE)).missing_context).toEqual(["It has no evidence reference of its own"]);
});

test("an advisory is supported by its finding on the same machine", async () => {
  const graph = await twoMachines([...has(ON_PROD, BAD, PROD), ...found(FINDING, BAD, LAPTOP)], {
    [FINDING]: { severity: "CRITICAL", advisories: ["MAL-1"] },
  });
  await graph.send({ evidence: [{ entity_id: FINDING, locator: "a", summary: "" }] });
  const evidence = async (id) => (await graph.risk(id)).factors.evidence.value;
  expect([await evidence(ON_LAPTOP), await evidence(ON_PROD)]).toEqual([0.33, 0]);
});

test("a package with more versions than a walk covers still finds the affected one", async () => {
  const graph = await twoMachines();
  for (const major of [2, 3]) {
    const versions = Array.from({ length: 400 }, (_, n) => `pkgver:npm:x@${major}.${n}.0`);
    await graph.draw(...versions.map((version) => link(PACKAGE, "PACKAGE_HAS_VERSION", version)));
  }
  expect(await factorsOf(graph, PACKAGE)).toEqual([1, 1, 0.25, 0.3]);
});

test("whatever is installed where, a package scores as its worst version and an owner as their machine", async () => {
  const levels = fc.constantFrom("low", "medium", "high", "critical");
  const install = fc.tuple(fc.constantFrom(BAD, CLEAN), fc.constantFrom(LAPTOP, PROD));
  const property = fc.asyncProperty(fc.array(install, { maxLength: 3 }), levels, levels, async (installs, one, two) => {
    const graph = await twoMachines(
      [
        link(CLEAN, "VERSION_AFFECTED_BY_ADVISORY", FLAW),
        ...installs.flatMap(([version, asset], n) => has(`manifest:svc:m${n}`, version, asset)),
      ],
      { [MALWARE]: { severity: one }, [FLAW]: { severity: two } },
    );
    const score = async (id) => (await graph.risk(id)).score;
    expect(await score(PACKAGE)).toBe(Math.max(await score(BAD), await score(CLEAN)));
    expect([await score(ANA), await score(OPS)]).toEqual([await score(LAPTOP), await score(PROD)]);
  });
  await fc.assert(property, { seed: 18, numRuns: 15 });
});
