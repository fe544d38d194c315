import { expect, test } from "bun:test";
import { readMeta } from "../../../../db/mod.ts";
import { projectChanges } from "../../../../src/projection/mod.ts";
import { useFolders } from "../../../db/scratch.ts";
import { advisory, lock, publish } from "../../../supply-chain/matching/fixtures.ts";
import { ExecutorFixture } from "./fixture.ts";

const folder = useFolders();

test("the plan warns when an entity has more findings than the case will group", async () => {
  using fixture = new ExecutorFixture("open_case", folder());
  const { store } = fixture;
  const names = Array.from({ length: 27 }, (_, index) => `pad-${index}`);
  await lock(
    store,
    "shop",
    names.map((name) => `${name}@1.0.0`),
  );
  await publish(store, ...names.map((name, index) => advisory(`MAL-2026-${index}`, name)));
  await projectChanges(store, { workspace: "default", batchLimit: 100 });
  const { plan } = await fixture.propose(`asset:edge:${readMeta(store, "asset_key")}`);
  expect(plan.warnings).toEqual(["Only 25 of the 27 findings are grouped in the case."]);
  expect(plan.detail).toHaveProperty("findings.length", 25);
});
