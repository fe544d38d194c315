import { incrementCounter, type Store, tables } from "../../../db/mod.ts";
import { advisory, lock, onlyFinding, publish } from "../../supply-chain/matching/fixtures.ts";

export const CANDIDATE = "CAN-00112233445566AA";
export const SECRET = `ghp_${"a1B2c3D4e5".repeat(3)}f6G7h8`;
export const actor = "dana";

/** A candidate, and a finding with one alert, both about left-pad 1.0.0. Gives the finding's ID. */
export async function seed(store: Store): Promise<string> {
  const now = Date.now();
  store.write(() =>
    store.db
      .insert(tables.candidates)
      .values({
        ...{ id: CANDIDATE, ecosystem: "npm", name: "left-pad", version: "1.0.0", severity: "MEDIUM", state: "new" },
        reasons: [{ code: "new_install_script", detail: "It adds a postinstall script" }],
        ...{ publishedAt: now, createdAt: now, updatedAt: now, revision: incrementCounter(store, "revision") },
      })
      .run(),
  );
  await lock(store, "shop", ["left-pad@1.0.0"]);
  await publish(store, advisory("MAL-2026-1", "left-pad", { versions: ["1.0.0"] }));
  return onlyFinding(store).id;
}
