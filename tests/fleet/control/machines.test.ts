import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { listFindings } from "../../../src/findings/mod.ts";
import { useFleets } from "../runner/fleets.ts";
import { useCoordinators } from "./coordinators.ts";

const newCoordinator = useCoordinators();
const fleet = useFleets();
const DAY = 86_400;

test("a real runner that lost its data folder gets its earlier finding closed on the server", async () => {
  const [before, after] = [await fleet(), await fleet()];
  await before.once();
  const [{ id: finding = "" } = {}] = listFindings(before.store, {});
  const { id } = await before.edge.queueCommand({ kind: "triage", payload: { finding, status: "closed" } });
  for (const name of readdirSync(after.state)) rmSync(join(after.state, name), { recursive: true });
  const { commands } = await after.once({ SECOPS_EDGE_URL: before.url });
  expect(commands).toMatchObject([{ state: "succeeded", detail: expect.stringContaining("Applied on the server") }]);
  expect(await before.edge.command(id)).toMatchObject({ state: "succeeded" });
  expect((await before.edge.entity(finding)).entity.properties.status).toBe("closed");
  expect((await before.edge.search({ type: "asset" })).items).toMatchObject([{ name: "m1" }]);
});

test("a shared name is forgotten once the turns stop, and a notice after 90 days", async () => {
  const control = newCoordinator();
  async function beat(key: string) {
    await control.heartbeat({ runner: "alpha", asset: `asset:edge:${key}` });
    return (await control.status()).runners[0]?.identity?.kind;
  }
  for (const key of ["one", "two", "one"]) await beat(key);
  expect(await beat("two")).toBe("shared_name");
  control.advanceClock(8 * DAY);
  expect(await beat("three")).toBe("reinstalled");
  control.advanceClock(91 * DAY);
  expect(await beat("three")).toBeUndefined();
});

test("a retired machine is never silent, and pruning keeps it retired", async () => {
  const control = newCoordinator();
  for (const runner of ["retired", "lost"]) await control.heartbeat({ runner, asset: `asset:edge:${runner}` });
  await control.retireRunner({ runner: "retired" }, { actor: "dana" });
  control.advanceClock(91 * DAY);
  expect((await control.status()).silent).toEqual(["lost"]);
  await control.prune();
  expect(control.store.sqlite.query("SELECT name FROM control_machines").values()).toEqual([["retired"]]);
});
