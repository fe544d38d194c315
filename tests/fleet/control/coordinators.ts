import { afterEach } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore, type Store, sqliteDriver } from "../../../db/mod.ts";
import { type Command, SCHEMA_VERSION, type SyncBody } from "../../../src/contracts/mod.ts";
import { type Control, createControl, type TokenScope } from "../../../src/fleet/control/mod.ts";
import { createOntology } from "../../../src/ontology/mod.ts";

export interface Coordinator extends Control {
  store: Store;
  /** Advances the clock, and returns the new time. */
  advanceClock(seconds: number): string;
  queue(body: object): Promise<Command>;
  /** Syncs as the route does, with the token of this label or else an unlabelled one. */
  sync(records: Partial<SyncBody>, label?: string): Promise<unknown>;
}

export function tokenScope(name: string): TokenScope {
  return { machine: name, labelledMachines: new Set(["alpha", "beta"]) };
}

/** Makes coordinators on real stores, each with a clock of its own, and removes them after each test. */
export function useCoordinators(): () => Coordinator {
  const open: [Store, string][] = [];
  afterEach(() => {
    for (const [store, folder] of open.splice(0)) {
      store[Symbol.dispose]();
      rmSync(folder, { recursive: true });
    }
  });
  return () => {
    const folder = mkdtempSync(join(tmpdir(), "secops-control-"));
    const store = openStore(join(folder, "secops.db"));
    store.sqlite.run("PRAGMA synchronous = OFF");
    open.push([store, folder]);
    let time = Date.parse("2026-06-01T00:00:00Z");
    const context = { sql: sqliteDriver(store), workspace: "default", now: () => time };
    const [control, ontology] = [createControl({ ...context, localSource: "secops" }), createOntology(context)];
    const empty = {
      schema_version: SCHEMA_VERSION,
      workspace: "default",
      source: "test",
      entities: [],
      relationships: [],
    };
    return {
      ...control,
      store,
      advanceClock(seconds) {
        time += seconds * 1000;
        return new Date(time).toISOString();
      },
      queue: async (body) => (await control.queueCommand(body, { actor: "dana" })).command,
      sync: (records, label) =>
        control.withTokenScope(label ? tokenScope(label) : undefined, (authorise) =>
          ontology.sync({ ...empty, ...records }, { actor: label ?? "bridge", authorise }),
        ),
    };
  };
}
