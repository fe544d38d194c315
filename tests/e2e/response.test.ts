import { expect, test } from "bun:test";
import { exec } from "../../src/app/evaluation/mod.ts";
import type { AuditEntry } from "../../src/audit/mod.ts";
import { loadConfig } from "../../src/base/settings/mod.ts";
import type { Case, EntityView, Finding, Remediation } from "../../src/contracts/mod.ts";
import { startServer } from "../../src/interfaces/http/local/mod.ts";
import { hostedPages, projectChanges, resetCheckpoints } from "../../src/projection/mod.ts";
import { checkReleases, setWatched } from "../../src/supply-chain/mod.ts";
import { configure, TOKENS } from "../interfaces/http/local/serving.ts";
import { dumpOntologyContent, openMachineStore, scanSessions } from "../projection/graph.ts";
import { useMockFeeds } from "../supply-chain/feeds/mock.ts";
import { advisory, publish } from "../supply-chain/matching/fixtures.ts";
import { packument, registryContext, SCRIPT } from "../supply-chain/releases/registry.ts";
import { useMachines } from "./harness.ts";
import { session } from "./stories.ts";

const [newMachine, newWorld] = [useMachines(), useMockFeeds()];
const BY = { reader: TOKENS.read, dana: TOKENS.operator, kim: "example-second-operator-00000" };

test("a candidate becomes a case, and its finding's risk an action that is approved, executed and rolled back", async () => {
  const machine = configure(newMachine(), {
    SECOPS_OPERATOR_TOKEN: `dana:${BY.dana},kim:${BY.kim}`,
    SECOPS_REQUIRE_SECOND_APPROVER: "true",
  });
  await scanSessions(machine, [session("colours", [exec("npm install tint@5.6.1")])]);
  using store = openMachineStore(machine);
  const registry = newWorld();
  const takeover = { ...SCRIPT, _npmUser: { name: "stranger" } };
  registry.files.set(
    "/npm/tint",
    packument([
      ["5.6.0", 60],
      ["5.6.1", 1, takeover],
    ]),
  );
  setWatched(store, { ecosystem: "npm", name: "tint" }, { to: true, actor: "dana" });
  const { candidates } = await checkReleases({ ...registryContext(registry), store });
  await publish(store, advisory("MAL-2025-1", "tint", { versions: ["5.6.1"] }));

  const warnings: string[] = [];
  const config = loadConfig({ dataDir: machine.data }, { HOME: machine.root });
  const server = await startServer(store, config, { host: "127.0.0.1", port: 0, warn: (text) => warnings.push(text) });
  await using _running = { [Symbol.asyncDispose]: server.stop };
  async function request<T = Remediation>(who: keyof typeof BY, line: string, body?: object, status = 200): Promise<T> {
    const [method, path] = line.split(" ");
    const headers = { authorization: `Bearer ${BY[who]}` };
    const response = await fetch(`${server.url}/api/v1/${path}`, { method, headers, body: JSON.stringify(body) });
    const received = await response.json();
    expect({ line, status: response.status, received }).toMatchObject({ line, status });
    return received as T;
  }
  const items = async <T>(path: string): Promise<T[]> => (await request<{ items: T[] }>("reader", `GET ${path}`)).items;

  const finding = (await items<Finding>("findings?severity=critical"))[0]?.id;
  const opened = await request<Case>("dana", "POST cases", { candidate: candidates[0] });
  const grouped = await request<Case>("dana", `POST cases/${opened.id}/findings`, { findings: [finding] });
  expect(grouped).toMatchObject({ findings: [{ id: finding }], alerts: [{ finding }] });

  const proposed = await request("dana", "POST actions", { from_risk: finding, case: opened.id });
  expect(proposed).toMatchObject({ kind: "deny_package", target: "pkgver:npm:tint@5.6.1", state: "proposed", finding });
  const { id, plan_hash } = proposed;
  await request("dana", `POST actions/${id}/execute`, undefined, 409);
  await request("dana", `POST actions/${id}/approve`, undefined, 409);
  await request("reader", `POST actions/${id}/approve`, undefined, 403);
  await request("kim", `POST actions/${id}/approve`, { plan_hash });
  expect(await items("actions?state=approved")).toMatchObject([{ id, approval: { by: "kim", plan_hash } }]);
  const twice = await Promise.allSettled([1, 2].map(() => request("dana", `POST actions/${id}/execute`)));
  expect(twice.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  const again = { kind: "deny_package", target: proposed.target };
  expect(await request<object>("dana", "POST actions", again, 422)).toMatchObject({
    detail: expect.stringMatching(/denied already/),
  });
  expect(await request("kim", `POST actions/${id}/rollback`)).toMatchObject({ state: "rolled_back" });

  const story = ["proposed by dana", "approved by kim", "executed by dana", "rolled back by kim"];
  for (const entity of [id, finding, opened.id, proposed.target]) {
    const events = await items<{ type: string; summary: string }>(`ontology/entities/${entity}/timeline`);
    const steps = events.filter(({ type }) => type.startsWith("action.")).map(({ summary }) => summary.split(":")[0]);
    expect([entity, steps.reverse()]).toEqual([entity, story.map((line) => `${id} ${line}`)]);
  }
  const { related } = await request<EntityView>("reader", `GET ontology/entities/${id}`);
  expect(related.map(({ relationship, entity }) => `${relationship.type} ${entity.id}`).sort()).toEqual([
    `ACTION_REMEDIATES_FINDING finding:svc:${finding}`,
    `ACTOR_APPROVED_ACTION approval:svc:${id}`,
    "ACTOR_APPROVED_ACTION owner:svc:kim",
    `CASE_INCLUDES case:svc:${opened.id}`,
  ]);
  const { entries } = await machine.json<{ entries: AuditEntry[] }>("audit", "list");
  const trail = entries.filter(({ subject, action }) => subject === id && !action.endsWith("_started"));
  expect(trail.map(({ action, actor }) => `${action.slice(7).replace("_", " ")} by ${actor}`)).toEqual(story);
  expect(await machine.json("audit", "verify")).toMatchObject({ ok: true });
  expect(await machine.output("actions", "show", id)).toMatch(/Plan\n.*tint[\s\S]*Rollback[\s\S]*rolled back +kim/);

  const content = dumpOntologyContent(store);
  resetCheckpoints(store, "default");
  expect(await projectChanges(store, { workspace: "default", batchLimit: 50 })).toMatchObject({ left_out: 0 });
  expect(dumpOntologyContent(store)).toEqual(content);
  const hosted = JSON.stringify([...hostedPages(store, { workspace: "default", runner: "one", destination: "edge" })]);
  expect([id, "rolled_back", "kim", plan_hash].map((text) => hosted.includes(text))).toEqual([
    true,
    true,
    false,
    false,
  ]);
  expect(warnings).toEqual([]);
});
