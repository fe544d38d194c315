import { afterEach } from "bun:test";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore, sqliteDriver } from "../../db/mod.ts";
import { createOntology, parseId } from "../../src/ontology/mod.ts";

export const NOW = Date.parse("2026-06-01T00:00:00Z");

/** The time so many days before `NOW`. */
export function ago(days) {
  return new Date(NOW - days * 86_400_000).toISOString();
}

export function entity(id, rest = {}) {
  return { id, type: parseId(id).type, ...rest };
}

export function link(from, type, to, rest = {}) {
  return { type, from, to, ...rest };
}

export function ids(records) {
  return records.map(({ id }) => id);
}

/** Makes ontologies on real stores, and removes them after each test. Each has `send`, which fills in a sync body. */
export function useGraphs() {
  const open = [];
  afterEach(() => {
    for (const { store, folder } of open.splice(0)) {
      store[Symbol.dispose]();
      rmSync(folder, { recursive: true });
    }
  });
  function on(store, workspace) {
    const clock = { now: NOW };
    const ontology = createOntology({ sql: sqliteDriver(store), workspace, now: () => clock.now });
    const body = (parts) => ({
      schema_version: "svc.ontology.v1",
      workspace,
      source: "test",
      entities: [],
      relationships: [],
      ...parts,
    });
    const send = (parts, key) => ontology.sync(body(parts), { actor: "tester", key });
    /** Sends these relationships with both of their ends. */
    const draw = (...relationships) =>
      send({
        entities: [...new Set(relationships.flatMap(({ from, to }) => [from, to]))].map((id) => entity(id)),
        relationships,
        source: "drawn",
      });
    return { ...ontology, send, draw, clock, store, inWorkspace: (other) => on(store, other) };
  }
  return () => {
    const folder = mkdtempSync(join(tmpdir(), "secops-graph-"));
    const store = openStore(join(folder, "secops.db"));
    store.sqlite.run("PRAGMA synchronous = OFF");
    open.push({ store, folder });
    return on(store, "default");
  };
}
