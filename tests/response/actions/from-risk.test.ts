import { expect, test } from "bun:test";
import { exec } from "../../../src/app/evaluation/mod.ts";
import { loadConfig } from "../../../src/base/settings/mod.ts";
import { listFindings, setDisposition } from "../../../src/findings/mod.ts";
import { projectChanges } from "../../../src/projection/mod.ts";
import { caseOpenedBy, performAction, proposalFromRisk, rollbackAction } from "../../../src/response/actions/mod.ts";
import { addCaseNote, readCase } from "../../../src/response/cases/mod.ts";
import { useMachines } from "../../e2e/harness.ts";
import { INCIDENT, session, UPLOAD } from "../../e2e/stories.ts";
import { openMachineStore, openOntology, scanSessions } from "../../projection/graph.ts";
import { advisory, lock, publish } from "../../supply-chain/matching/fixtures.ts";

const newMachine = useMachines();
const actor = "dana";

test("whatever the risk of any entity proposes can be executed and rolled back", async () => {
  const machine = newMachine();
  await scanSessions(machine, [
    session("leak", INCIDENT),
    session("install", [exec("npm i hue@1.0.0")]),
    session("expected", [exec(UPLOAD.replace("files", "backup"))]),
  ]);
  using store = openMachineStore(machine);
  const context = { store, config: loadConfig({ dataDir: machine.data }, { HOME: machine.root }) };
  await lock(store, "app", ["tint@5.6.1", "calm@1.0.0", "maven:org.example/lib@1.0.0"]);
  await publish(store, advisory("GHSA-2222-3333-4444", "tint", { fixed: "5.7.0", aliases: ["CVE-2025-1000"] }));
  await publish(store, advisory("GHSA-5555-6666-7777", "hue", { fixed: "2.0.0" }));
  const findingIdFor = (name: string): string =>
    [...listFindings(store)].find((found) => found.session === `session-${name}` || found.package === name)?.id ?? "";
  setDisposition(store, [findingIdFor("expected")], { to: "expected", actor });
  await projectChanges(store, { workspace: "default", batchLimit: 100 });

  const kinds = new Map<string, string>();
  for (const [id] of store.sqlite.query("SELECT id FROM entities").values() as [string][]) {
    const action = await performAction(context, { ...(await proposalFromRisk(openOntology(store), id)), actor });
    const undone = await rollbackAction(context, action.id, { actor });
    expect([id, action.state, undone.state]).toEqual([id, "executed", "rolled_back"]);
    kinds.set(id.replace("finding:svc:", ""), action.kind);
  }
  expect(Object.fromEntries(kinds)).toMatchObject({
    [findingIdFor("leak")]: "open_case",
    [findingIdFor("expected")]: "suppress",
    [findingIdFor("pkgver:npm:tint@5.6.1")]: "deny_package",
    "advisory:osv:GHSA-2222-3333-4444": "deny_package",
    "pkg:npm:calm": "watch",
    "automation_run:openclaw:session-leak": "require_approvals",
    "ioc:domain:files.example.net": "deny_host",
    "pkgver:maven:org.example:lib@1.0.0": "watch",
  });

  for (const [kind, target, task] of [
    ["hold_deployment", "session-leak", "Hold further deployments of automation_run:openclaw:session-leak"],
    ["watch", "ioc:domain:files.example.net", "Keep ioc:domain:files.example.net under watch"],
    ["deny_package", "pkg:maven:org.example:lib", "Stop further installs of what pkg:maven:org.example:lib names"],
  ] as const) {
    const action = await performAction(context, { kind, target, actor });
    expect(action.plan.warnings[0]).toStartWith("secops cannot do this itself");
    expect(readCase(store, caseOpenedBy(store, action.id) ?? "").tasks).toMatchObject([
      { title: task, status: "open" },
    ]);
  }
  const denial = await performAction(context, { kind: "deny_package", target: "GHSA-5555-6666-7777", actor });
  expect(denial.plan.steps[0]).toBe("Put npm:hue 1.0.0 on the deny list");
  const batch = { schema_version: "svc.ontology.v1", workspace: "default", source: "ci" };
  const resolves = { type: "DEPENDENCY_RESOLVES_TO_VERSION", from: "dependency:ci:tint", to: "pkgver:npm:tint@5.6.1" };
  const entities = [{ id: resolves.from, type: "dependency" }];
  await openOntology(store).sync({ ...batch, entities, relationships: [resolves] }, { idempotencyKey: "one", actor });
  const through = await performAction(context, {
    ...(await proposalFromRisk(openOntology(store), resolves.from)),
    actor,
  });
  expect([through.kind, through.target]).toEqual(["deny_package", resolves.to]);
  await expect(performAction(context, { kind: "watch", target: "nothing", actor })).rejects.toThrow("Cannot watch");

  const { id } = await performAction(context, { kind: "open-case", target: "session-leak", actor });
  const opened = readCase(store, caseOpenedBy(store, id) ?? "");
  expect(opened.findings).toMatchObject([{ id: findingIdFor("leak") }]);
  addCaseNote(store, opened.id, { text: "Looking", actor: "kim" });
  await expect(rollbackAction(context, id, { actor })).rejects.toThrow(`kim has worked on ${opened.id}`);
});
