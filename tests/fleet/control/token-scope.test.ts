import { expect, test } from "bun:test";
import { pruneControl } from "../../../src/fleet/control/mod.ts";
import { tokenScope, useCoordinators } from "./coordinators.ts";

const newCoordinator = useCoordinators();
const finding = { id: "finding:svc:OCF-00000000000000A1", type: "finding" };
const entities = [finding];
const WRONG_TOKEN = { code: "wrong_token" };
const triage = { kind: "triage", payload: { finding: finding.id, status: "closed" } };

test("of two syncs that both see a finding as unowned, the unique key rejects one", async () => {
  const control = newCoordinator();
  const outcomes = await Promise.allSettled(["alpha", "beta"].map((label) => control.sync({ entities }, label)));
  expect(outcomes.filter(({ status }) => status === "rejected")).toMatchObject([{ reason: WRONG_TOKEN }]);
  expect(control.store.sqlite.query("SELECT actor AS name FROM entity_claims").all()).toEqual(
    control.store.sqlite.query("SELECT runner AS name FROM control_owners").all(),
  );
});

test("what a runner synced with an unlabelled token is its own too", async () => {
  const control = newCoordinator();
  await control.sync({ source: "runner:gamma", entities });
  await expect(control.sync({ entities }, "beta")).rejects.toMatchObject(WRONG_TOKEN);
  expect((await control.queue(triage)).runner).toBe("gamma");
});

test("labelled tokens may all describe what no machine owns, until its runner comes", async () => {
  const control = newCoordinator();
  for (const label of [undefined, "alpha", "beta"]) await control.sync({ entities }, label);
  await expect(control.queue(triage)).rejects.toThrow("No runner has synced");
  await control.sync({ source: "runner:alpha", entities }, "alpha");
  await expect(control.sync({ entities }, "beta")).rejects.toMatchObject(WRONG_TOKEN);
});

test("a rejected batch takes no ownership, and a merge gives no access to another machine's finding", async () => {
  const control = newCoordinator();
  await expect(control.sync({ entities: [finding, { id: "bad", type: "asset" }] }, "beta")).rejects.toThrow();
  await control.sync({ entities }, "alpha");
  const twin = { ...finding, id: "finding:svc:OCF-00000000000000A2" };
  await control.sync({ entities: [twin], merges: [{ from: twin.id, into: finding.id }] });
  await expect(control.sync({ events: [{ entity_id: twin.id }] }, "beta")).rejects.toMatchObject(WRONG_TOKEN);
});

test("pruning frees an asset that was never synced, without reading every owner", async () => {
  const control = newCoordinator();
  const { sqlite } = control.store;
  await control.heartbeat({ runner: "alpha", asset: "asset:edge:unsynced" }, tokenScope("alpha"));
  await control.sync({ entities: [finding, { id: "asset:edge:synced", type: "asset" }] }, "alpha");
  control.advanceClock(91 * 86_400);
  await control.prune();
  expect(sqlite.query("SELECT id FROM control_owners").values().flat()).toEqual(["asset:edge:synced", finding.id]);
  const plans = pruneControl(0).map(({ sql, params }) => sqlite.query(`EXPLAIN QUERY PLAN ${sql}`).all(...params));
  expect(JSON.stringify(plans)).toContain("SEARCH control_owners USING PRIMARY KEY (workspace=? AND id>? AND id<?)");
});

test("a core's own records and triage are not for a labelled token", async () => {
  const control = newCoordinator();
  await control.sync({ source: "secops", entities });
  await expect(control.sync({ source: "runner:beta", entities }, "beta")).rejects.toMatchObject(WRONG_TOKEN);
  const withdrawals = [{ id: "pkg:npm:left-pad" }];
  await expect(control.sync({ source: "secops", withdrawals }, "beta")).rejects.toMatchObject(WRONG_TOKEN);
  const { id } = await control.queue({ ...triage, runner: "alpha" });
  control.store.sqlite.run("UPDATE control_commands SET runner = NULL");
  expect((await control.claimCommand({}, tokenScope("beta"))).command).toBeNull();
  expect((await control.claimCommand({ runner: "local" })).command?.id).toBe(id);
});

test("of two runners that version 1.0 let claim a record, the first owns it, also under a new name", async () => {
  const control = newCoordinator();
  const entities = [{ id: "evidence:svc:00000000000000a1", type: "evidence" }];
  for (const runner of ["old", "beta", "old"]) {
    await control.heartbeat({ runner });
    await control.sync({ source: `runner:${runner}`, entities, observed_at: control.advanceClock(1) });
  }
  await expect(control.sync({ entities }, "beta")).rejects.toMatchObject(WRONG_TOKEN);
  await control.renameRunner({ from: "old", to: "alpha" }, { actor: "dana" });
  await control.sync({ entities }, "alpha");
  await expect(control.sync({ entities }, "beta")).rejects.toMatchObject(WRONG_TOKEN);
});

test("an integration may describe and link to a core's own asset, and a machine may not", async () => {
  const control = newCoordinator();
  const asset = { id: "asset:edge:core", type: "asset" };
  const relationships = [{ type: "RUNS_ON_ASSET", from: "automation_run:jenkins:7", to: asset.id }];
  await control.sync({ source: "secops", entities: [asset] });
  await control.heartbeat({ runner: "beta" });
  for (const label of ["cmdb", "ci"]) await control.sync({ entities: [asset], relationships }, label);
  for (const [label, records] of [
    ["beta", { entities: [asset] }],
    ["cmdb", { source: "runner:cmdb", entities: [asset] }],
    ["cmdb", { merges: [{ from: asset.id, into: "asset:aws:web-1" }] }],
  ]) {
    await expect(control.sync(records, label)).rejects.toMatchObject(WRONG_TOKEN);
  }
});
