import type { Conflict, ConflictsPage, OntologyReader } from "../contracts/mod.ts";
import { type ConflictsQuery, listConflicts, type Resolution, resolveConflict } from "./conflicts.ts";
import type { OntologyContext } from "./context.ts";
import { type Merged, type MergeOptions, merge, unmerge } from "./merges.ts";
import { entityView } from "./read/entity-view.ts";
import { lineage } from "./read/lineage.ts";
import { neighbors } from "./read/neighbors.ts";
import { quality } from "./read/quality.ts";
import { search } from "./read/search.ts";
import { timeline } from "./read/timeline.ts";
import { risk } from "./risk/risk.ts";
import { type SyncOptions, type SyncResult, sync } from "./write/sync.ts";

/** A bad request throws a `ProblemError`, and a busy store an `UnavailableError`. */
export interface Ontology extends OntologyReader {
  /** Validates the body itself, so it may be any parsed JSON whose size and depth the caller has limited. */
  sync(body: unknown, options: SyncOptions): Promise<SyncResult>;
  merge(ids: Merged, options: MergeOptions): Promise<Merged>;
  unmerge(id: string, options: MergeOptions): Promise<Merged>;
  conflicts(query?: ConflictsQuery): Promise<ConflictsPage>;
  resolveConflict(id: string, resolution: Resolution): Promise<Conflict>;
}

const MAX_DRIFT_MS = 1000;

/** One workspace's ontology. */
export function createOntology(context: OntologyContext): Ontology {
  let lastReceivedAt = 0;

  /** Each batch gets a later time than the last, so that those without their own time apply in the order of arrival. */
  function nextReceivedAt(): number {
    const now = context.now();
    lastReceivedAt = now <= lastReceivedAt && lastReceivedAt - now < MAX_DRIFT_MS ? lastReceivedAt + 1 : now;
    return lastReceivedAt;
  }

  return {
    search: (query) => search(context, query),
    entity: (id) => entityView(context, id),
    neighbors: (id, query) => neighbors(context, id, query),
    timeline: (id, query) => timeline(context, id, query),
    lineage: (id, query) => lineage(context, id, query),
    risk: (id, query) => risk(context, id, query),
    quality: () => quality(context),
    sync: (body, options) => sync(context, body, { ...options, receivedAt: nextReceivedAt() }),
    merge: (ids, options) => merge(context, ids, options),
    unmerge: (id, options) => unmerge(context, id, options),
    conflicts: (query) => listConflicts(context, query),
    resolveConflict: (id, resolution) => resolveConflict(context, id, resolution),
  };
}
