/** Opening the local ontology, and an analyst's changes to it: merges and conflict resolutions. */
import { auditedDriver } from "../audit/mod.ts";
import { parseIdPrefix } from "../base/ids/mod.ts";
import { readWorkspace } from "../base/settings/mod.ts";
import type { Conflict } from "../contracts/mod.ts";
import { resolveFindingId } from "../findings/mod.ts";
import { createOntology, type Merged, type MergeOptions, type Ontology, type Resolution } from "../ontology/mod.ts";
import type { App } from "./app.ts";

const FULL_FINDING_ID = /^OCF-[\dA-F]{16}$/i;

/** The ontology in the local store. Every change that is made through it is recorded in the audit trail. */
export function localOntology({ store, config }: Pick<App, "store" | "config">): Ontology {
  return createOntology({ sql: auditedDriver(store), workspace: readWorkspace(config), now: Date.now });
}

/** Turns a finding's full ID, in any letter case, into its entity ID. Any other text is returned as it is. */
export function toEntityId(typed: string): string {
  return FULL_FINDING_ID.test(typed) ? `finding:svc:${typed.toUpperCase()}` : typed;
}

/** Like `toEntityId`, but also takes a unique prefix of the ID of a finding in the local store. */
export function resolveEntityId({ store }: Pick<App, "store">, typed: string): string {
  // It must start with `OCF-`: hex digits alone may be an alias, and `finding:svc:OCF-1` an entity that was synced.
  const isPrefix = /^OCF-/i.test(typed) && !FULL_FINDING_ID.test(typed) && parseIdPrefix("finding", typed);
  return toEntityId(isPrefix ? resolveFindingId(store, typed) : typed);
}

export function mergeEntities(app: App, ids: Merged, options: MergeOptions): Promise<Merged> {
  return changeOntology(app, (ontology) => ontology.merge(ids, options));
}

export function unmergeEntity(app: App, id: string, options: MergeOptions): Promise<Merged> {
  return changeOntology(app, (ontology) => ontology.unmerge(id, options));
}

export function resolveConflict(app: App, id: string, resolution: Resolution): Promise<Conflict> {
  return changeOntology(app, (ontology) => ontology.resolveConflict(id, resolution));
}

/** Like `applyChange`, except that the ontology is asynchronous and runs its own transaction. */
async function changeOntology<Value>(app: App, change: (ontology: Ontology) => Promise<Value>): Promise<Value> {
  const value = await change(localOntology(app));
  await app.afterChange();
  return value;
}
