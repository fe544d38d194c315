import { expect, test } from "bun:test";
import { readMeta } from "../../../db/mod.ts";
import { hostedPages, projectChanges } from "../../../src/projection/mod.ts";
import * as cases from "../../../src/response/cases/mod.ts";
import { setAsset } from "../../../src/supply-chain/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { openOntology } from "../../projection/graph.ts";
import { type InventoryFixture, openInventoryFixture } from "../../supply-chain/inventory/projects.ts";
import { actor, CANDIDATE, seed } from "./fixtures.ts";

const newMachine = useMachines();

async function investigate({ store, project }: InventoryFixture): Promise<{ id: string; finding: string }> {
  const finding = await seed(store);
  const opening = { title: "Zebra title", owner: "Zebra Lima", team: "Zebras", findings: [finding], actor };
  const { id } = cases.promoteCandidate(store, CANDIDATE, opening);
  cases.addEvidence(store, id, { source: "zebra log", locator: "zebra:1", summary: "Zebra seen", actor });
  cases.addHypothesis(store, id, { statement: "A zebra did it", actor });
  cases.weighEvidence(store, id, { hypothesis: "h1", evidence: ["E1", "E2"], stance: "supports", actor });
  cases.addIndicators(store, id, { values: ["hxxp://zebra[.]com/x", "zebra.org", "npm:zebra"], actor });
  cases.addTask(store, id, { title: "Find the zebra", actor });
  cases.addCaseNote(store, id, { text: "Zebra note", actor });
  await project();
  return { id, finding };
}

test("a case is projected, what leaves it is withdrawn, and a backfill agrees", async () => {
  using fixture = openInventoryFixture(newMachine());
  const { store, ontology } = fixture;
  const { id, finding } = await investigate(fixture);
  async function links(workspace = "default"): Promise<string[]> {
    const { relationships } = await openOntology(store, workspace).neighbors(id, { depth: 2, limit: 500 });
    return relationships
      .map(({ from, type, to }) => `${from} ${type} ${to}`.replaceAll(id, "C").replaceAll(finding, "F"))
      .sort();
  }
  const going = [
    "case:svc:C CASE_GROUPS_FINDING finding:svc:F",
    "case:svc:C CASE_GROUPS_ALERT alert:svc:F-1",
    "case:svc:C CASE_INCLUDES ioc:domain:zebra.org",
    "evidence:svc:C-E2 EVIDENCE_SUPPORTS_HYPOTHESIS hypothesis:svc:C-H1",
    "owner:org:zebra lima ACTOR_OWNS_CASE case:svc:C",
  ];
  const staying = [
    `candidate:svc:${CANDIDATE} CANDIDATE_PROMOTED_TO_CASE case:svc:C`,
    "case:svc:C CASE_SUPPORTED_BY_EVIDENCE evidence:svc:C-E2",
    "case:svc:C CASE_INCLUDES task:svc:C-T1",
    "evidence:svc:C-E2 EVIDENCE_FROM_SOURCE source:case:zebra log",
    "ioc:url:http://zebra.com/x INDICATOR_REFERS_TO ioc:domain:zebra.com",
    "ioc:package:npm:left-pad@1.0.0 INDICATOR_REFERS_TO pkgver:npm:left-pad@1.0.0",
  ];
  expect(await links()).toEqual(expect.arrayContaining([...going, ...staying]));

  cases.removeFromCase(store, id, { members: [finding, "zebra[.]org"], actor: "eli" });
  cases.weighEvidence(store, id, { hypothesis: "H1", evidence: ["2"], stance: "refutes", actor });
  expect(cases.assignCase(store, id, { owner: "Eli", actor }).hypotheses[0]?.state).toBe("contested");
  await fixture.project();
  const after = await links();
  expect(after.filter((link) => going.includes(link))).toEqual([]);
  expect(after).toEqual(expect.arrayContaining(staying));
  const { items } = await ontology.timeline(`finding:svc:${finding}`);
  expect(items.map(({ summary }) => summary)).toContain(`${id}: eli removed ${finding}`);

  await projectChanges(store, { workspace: "fresh", batchLimit: 500 });
  expect(await links("fresh")).toEqual(after);
});

test("lineage leads from an asset through its owner to a case's evidence, and risk does not", async () => {
  using fixture = openInventoryFixture(newMachine());
  const { store, ontology } = fixture;
  await seed(store);
  const asset = `asset:edge:${readMeta(store, "asset_key")}`;
  setAsset(store, { id: asset, name: "laptop" }, { owner: "Ana Lima", actor });
  const { id } = cases.openCase(store, { title: "Unrelated", owner: "ana lima", actor });
  cases.addEvidence(store, id, { source: "proxy", locator: "line 4", summary: "An upload", actor });
  await fixture.project();
  expect(await fixture.reached(asset, "research_case")).toEqual(["Unrelated"]);
  expect(await fixture.reached(asset, "evidence")).toContain("An upload");
  expect((await ontology.risk(asset)).factors.severity.value).not.toBeNull();
  expect((await ontology.risk(id)).factors.severity.value).toBeNull();
});

test("the edge gets a case's ID, status and counts, and nothing that was typed", async () => {
  using fixture = openInventoryFixture(newMachine());
  const { id } = await investigate(fixture);
  cases.removeFromCase(fixture.store, id, { members: ["zebra.org"], actor });
  const options = { workspace: "default", runner: "laptop", destination: "https://edge.example.com" };
  const sent = JSON.stringify([...hostedPages(fixture.store, options)].flatMap(({ bodies }) => bodies));
  for (const part of [id, "CASE_GROUPS_ALERT", "CANDIDATE_PROMOTED_TO_CASE", "open_tasks"])
    expect(sent).toContain(part);
  expect(sent).not.toMatch(/zebra|dana/i);
});
