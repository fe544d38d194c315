import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { openStore, type Store } from "../../../db/mod.ts";
import { type Config, loadConfig } from "../../../src/base/settings/mod.ts";
import type { Ontology } from "../../../src/ontology/mod.ts";
import { projectChanges } from "../../../src/projection/mod.ts";
import { type InventoryResult, takeInventory } from "../../../src/supply-chain/mod.ts";
import type { Machine } from "../../e2e/harness.ts";
import { openOntology } from "../../projection/graph.ts";

export function put(path: string, text: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

/** A folder with a requirements file, and with a remote a git checkout. */
export function project(folder: string, requirements: string, remote?: string): string {
  put(join(folder, "requirements.txt"), `${requirements.replaceAll(" ", "\n")}\n`);
  if (remote) put(join(folder, ".git/config"), `[core]\n\tbare = false\n[remote "origin"]\n\turl = ${remote}\n`);
  return folder;
}

export interface InventoryFixture extends Disposable {
  root: string;
  store: Store;
  config: Config;
  ontology: Ontology;
  /** Takes the inventory and projects it, with nothing left out. */
  take(paths?: string[], options?: Parameters<typeof takeInventory>[2]): Promise<InventoryResult>;
  project(): Promise<void>;
  /** The names of what lies downstream of an entity, of one type. */
  reached(id: string, type: string): Promise<string[]>;
}

export function openInventoryFixture({ root, data }: Machine, env: Record<string, string> = {}): InventoryFixture {
  const config = loadConfig({ dataDir: data }, { HOME: root, ...env });
  const store = openStore(config.dbPath);
  const ontology = openOntology(store);
  async function project(): Promise<void> {
    const { left_out } = await projectChanges(store, { workspace: "default", batchLimit: 2 });
    if (left_out > 0) throw new Error(`The ontology refused ${left_out} records`);
  }
  return {
    root,
    store,
    config,
    ontology,
    project,
    async take(paths, options) {
      const taken = await takeInventory(store, config, { paths, ...options });
      await project();
      return taken;
    },
    async reached(id, type) {
      const { downstream } = await ontology.lineage(id);
      return downstream.flatMap((entity) => (entity.type === type ? entity.name : [])).sort();
    },
    [Symbol.dispose]: () => store[Symbol.dispose](),
  };
}
