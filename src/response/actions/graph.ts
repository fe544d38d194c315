import { sqliteDriver } from "../../../db/mod.ts";
import { workspaceOf } from "../../base/settings/mod.ts";
import type { OntologyReader } from "../../contracts/mod.ts";
import { createOntology } from "../../ontology/mod.ts";
import type { Surroundings } from "./executor.ts";

export function ontologyOf({ store, config }: Surroundings): OntologyReader {
  return createOntology({ sql: sqliteDriver(store), workspace: workspaceOf(config), now: Date.now });
}

/** The `OCF-…` of a finding's entity, or of one of its alerts'. */
export function findingKeyOf(entity: string): string | undefined {
  return /^(?:finding|alert):svc:(OCF-[\dA-F]{16})/.exec(entity)?.[1];
}
