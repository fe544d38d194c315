/** Asking a language model about an entity, and reading what it has said. */
import { createScrubber } from "../base/settings/mod.ts";
import type { ModelResult, OntologyReader } from "../contracts/mod.ts";
import {
  buildContext,
  entityIdAndAliases,
  explainEntity,
  listModelResults,
  type ModelContext,
  type StoredResult,
} from "../response/llm/mod.ts";
import type { App } from "./app.ts";

/** Exactly what `askModel` would send. It needs no model. */
export function previewModelContext({ config }: App, reader: OntologyReader, entity: string): Promise<ModelContext> {
  return buildContext(reader, entity, createScrubber(config));
}

/**
 * There is no `afterChange`: nothing is derived from a model's result, so that it cannot reach the ontology or the
 * policy.
 */
export function askModel(
  { store, config }: App,
  reader: OntologyReader,
  { entity, actor }: { entity: string; actor: string },
): Promise<ModelResult> {
  return explainEntity(store, entity, { config, reader, actor });
}

interface ResultQuery {
  /** Only the results about this entity, under any ID that it has had. */
  entity?: string;
  /** Only the results with a lower `seq`. */
  before?: number;
  limit: number;
}

/** The latest first. */
export async function findModelResults(
  { store }: App,
  reader: OntologyReader,
  { entity, before, limit }: ResultQuery,
): Promise<StoredResult[]> {
  const entityIds = entity ? await entityIdAndAliases(reader, entity) : undefined;
  return listModelResults(store, { entityIds, before, limit });
}
