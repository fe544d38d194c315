import { sqliteDriver } from "../../../db/mod.ts";
import { readWorkspace } from "../../base/settings/mod.ts";
import { SCHEMA_VERSION, type SyncBody } from "../../contracts/mod.ts";
import { createOntology, type Ontology } from "../../ontology/mod.ts";
import { findAsset } from "../../supply-chain/mod.ts";
import type { DemoMachine } from "./machine.ts";

export function openDemoOntology({ store, config }: DemoMachine): Ontology {
  return createOntology({ sql: sqliteDriver(store), workspace: readWorkspace(config), now: Date.now });
}

/** Opens a conflict: this source gives staging a different criticality from the one that its team set. */
export async function syncAssetRegister(machine: DemoMachine): Promise<void> {
  const { id, name } = findAsset(machine.store, "shop-staging");
  const body: SyncBody = {
    schema_version: SCHEMA_VERSION,
    workspace: readWorkspace(machine.config),
    source: "asset-register",
    entities: [{ id, type: "asset", name, source_record_id: "register-0217", properties: { criticality: "high" } }],
    relationships: [],
  };
  await openDemoOntology(machine).sync(body, { actor: body.source });
}
