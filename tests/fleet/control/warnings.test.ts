import { expect, test } from "bun:test";
import { setWarning } from "../../../src/warnings/mod.ts";
import { useFleets } from "../runner/fleets.ts";
import { useCoordinators } from "./coordinators.ts";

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
