import { expect, test } from "bun:test";
import { setWarning } from "../../../src/warnings/mod.ts";
import { useFleets } from "../runner/fleets.ts";
import { tokenScope, useCoordinators } from "./coordinators.ts";

const newCoordinator = useCoordinators();
const fleet = useFleets();
const outbox = { depth: 0, bytes: 0, set_aside: 0 };

test.each([
  ["nothing_checked", "degraded", {}, "no_telemetry"],
  ["source_not_read", "degraded", { state: "degraded" }, "unreadable"],
  ["scan_failed", "failed", { state: "failed" }, "error"],
  ["audit_broken", "degraded", { warnings: [{ code: "audit_broken" }] }, undefined],
  ["unknown", "degraded", { warnings: [{ code: "private-word" }] }, undefined],
  ["history_incomplete", "succeeded", { history: { state: "sending", receipts: [] } }, undefined],
  ["history_missing", "succeeded", { history: { state: "sent", receipts: [`1:${"a".repeat(32)}`] } }, undefined],
  ["records_waiting", "succeeded", { outbox: { ...outbox, depth: 1 } }, undefined],
  ["records_refused", "succeeded", { outbox: { ...outbox, set_aside: 1 } }, undefined],
  ["cycle_incomplete", "degraded", { state: "degraded" }, undefined],
])("%s shows on the runner and on every page of the status", async (code, state, heartbeat, reason) => {
  const control = newCoordinator();
  await control.heartbeat({ runner: "a", state: "succeeded", outbox });
  await control.heartbeat({ runner: "b", state: "succeeded", ...heartbeat });
  const collectors = [{ name: "live", state: "succeeded", reason }];
  await control.snapshot({ runner: "b", sequence: 1, state: "succeeded", collectors });
  expect(await control.status({ limit: 1 })).toMatchObject({
    runners: [{ state: "succeeded", warnings: [] }],
    warnings: [{ code, runners: ["b"], count: 1 }],
    warned_count: 1,
  });
  expect((await control.status({ runner: "b" })).runners).toMatchObject([{ state, warnings: [{ code }] }]);
  expect(JSON.stringify(control.store.sqlite.query("SELECT * FROM control_runners").all())).not.toContain("private");
});

test("a machine's warnings reach the edge as codes, and end there when they end", async () => {
  const { store, once, edge } = await fleet();
  setWarning(store.path, "advisories_not_updated.osv", "/home/dev/private");
  await once();
  const status = await edge.status();
  const warnings = [{ code: "advisories_not_updated", since: expect.any(String) }];
  expect(JSON.stringify(status)).not.toContain("private");
  expect(status.runners).toMatchObject([{ state: "degraded", warnings }]);
  setWarning(store.path, "advisories_not_updated.osv", undefined);
  await once();
  expect(await edge.status()).toMatchObject({ runners: [{ state: "succeeded" }], warned_count: 0 });
});

const head = (sequence) => ({ audit_head: { sequence, hash: "a".repeat(64) } });
const assets = (...keys) => keys.map((key) => ({ asset: `asset:edge:${key}` }));

test.each([
  ["audit_alarm", [head(2), head(1)]],
  ["reinstalled", assets("one", "two")],
  ["shared_name", assets("one", "two", "one", "two")],
  ["guard_not_judging", [{ guards: [{ runtime: "codex", state: "broken" }] }]],
])("the notice %s shows on every page of the status, until the machine is retired", async (code, heartbeats) => {
  const control = newCoordinator();
  await control.heartbeat({ runner: "a", guards: [{ runtime: "codex", state: "idle" }], ...head(1) });
  for (const heartbeat of heartbeats) await control.heartbeat({ runner: "b", ...heartbeat });
  expect((await control.status({ limit: 1 })).notices).toMatchObject([{ code, runners: ["b"], count: 1 }]);
  await control.retireRunner({ runner: "b" }, { actor: "dana" });
  expect((await control.status()).notices).toEqual([]);
});

test("a refused runner is named even if it never got to report, and a refused integration is not", async () => {
  const control = newCoordinator();
  const asset = "asset:edge:cloned";
  const codes = async () => (await control.status()).notices.map(({ code, runners }) => [code, ...runners]);
  await control.heartbeat({ runner: "alpha", asset }, tokenScope("alpha"));
  await expect(control.sync({ events: [{ entity_id: asset }] }, "ci")).rejects.toThrow();
  for (const runner of ["beta", "gamma"])
    await expect(control.heartbeat({ runner, asset }, tokenScope(runner))).rejects.toThrow();
  expect(await codes()).toEqual([["cannot_report", "beta", "gamma"]]);
  await control.retireRunner({ runner: "gamma" }, { actor: "dana" });
  await control.heartbeat({ runner: "beta", asset: "asset:edge:own" }, tokenScope("beta"));
  expect(await codes()).toEqual([["refused", "beta"]]);
  control.advanceClock(91 * 86_400);
  expect(await codes()).toEqual([]);
});

test("a cycle that checked nothing is degraded, as a command and as a snapshot, even from a 1.0 runner", async () => {
  const control = newCoordinator();
  async function runCycle(sequence, reason) {
    const { id } = await control.queue({ kind: "run_cycle" });
    const { lease } = await control.claimCommand({ runner: "a" });
    const collectors = [{ name: "live", state: "succeeded", reason }];
    await control.snapshot({ runner: "a", sequence, state: "succeeded", collectors });
    const report = () => control.reportCommand(id, { lease, state: "succeeded", detail: `cycle ${sequence}` });
    const { state, detail } = await report();
    expect(await report()).toMatchObject({ state, detail });
    expect((await control.status()).runners).toMatchObject([{ snapshot: { state } }]);
    return [state, detail];
  }
  expect(await runCycle(1, "no_telemetry")).toEqual([
    "degraded",
    expect.stringMatching(/^cycle 1\. .* checked nothing/),
  ]);
  expect(await runCycle(2)).toEqual(["succeeded", "cycle 2"]);
});
