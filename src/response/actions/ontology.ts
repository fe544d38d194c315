import { sqliteDriver } from "../../../db/mod.ts";
import { readWorkspace } from "../../base/settings/mod.ts";
import type { OntologyReader } from "../../contracts/mod.ts";
import { createOntology } from "../../ontology/mod.ts";
import type { ExecutorContext } from "./executor.ts";

export const FINDING_ENTITY_PREFIX = "finding:svc:";

export function openOntology({ store, config }: ExecutorContext): OntologyReader {
  return createOntology({ sql: sqliteDriver(store), workspace: readWorkspace(config), now: Date.now });
}

/** The finding's own ID (`OCF-…`), from the ontology ID of the finding or of one of its alerts. */
export function findingIdOfEntity(entity: string): string | undefined {
  return /^(?:finding|alert):svc:(OCF-[\dA-F]{16})/.exec(entity)?.[1];
}
