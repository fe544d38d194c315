/** Storing and reading what a model has said. */
import { and, desc, eq, inArray, lt } from "drizzle-orm";
import { resolveId, type Store, tables } from "../../../db/mod.ts";
import { appendAudit } from "../../audit/mod.ts";
import { newId, onlyMatch } from "../../base/ids/mod.ts";
import { formatTime, ProblemError } from "../../base/mod.ts";
import type { ModelResult, OntologyReader } from "../../contracts/mod.ts";

const { modelResults } = tables;
type Row = typeof modelResults.$inferSelect;

/** A later result has a higher `seq`. */
export interface StoredResult {
  seq: number;
  result: ModelResult;
}

interface ResultFilter {
  entityIds?: string[];
  /** Only those with a lower `seq`. */
  before?: number;
  limit: number;
}

function toModelResult({ id, entityId, model, contextHash, actor, createdAt, answer }: Omit<Row, "seq">): ModelResult {
  return {
    id,
    entity_id: entityId,
    model,
    context_hash: contextHash,
    actor,
    created_at: formatTime(createdAt),
    ...answer,
  };
}

export function saveResult(store: Store, made: Omit<Row, "seq" | "id" | "createdAt">): ModelResult {
  const id = newId("model result");
  const row = { ...made, id, createdAt: Date.now() };
  const { actor, entityId, model, contextHash, answer } = made;
  store.write(() => {
    store.db.insert(modelResults).values(row).run();
    const detail = { result: id, model, context_hash: contextHash, unsupported: answer.unsupported_claims.length };
    appendAudit(store, { actor, action: "model.explained", subject: entityId, detail });
  });
  return toModelResult(row);
}

/** The latest first. */
export function listModelResults(store: Store, { entityIds, before, limit }: ResultFilter): StoredResult[] {
  return store.db
    .select()
    .from(modelResults)
    .where(
      and(
        entityIds && inArray(modelResults.entityId, entityIds),
        before === undefined ? undefined : lt(modelResults.seq, before),
      ),
    )
    .orderBy(desc(modelResults.seq))
    .limit(limit)
    .all()
    .map((row) => ({ seq: row.seq, result: toModelResult(row) }));
}

/**
 * The IDs under which an entity's results may be stored. A result is kept after its entity is merged into another, or
 * removed.
 */
export async function entityIdAndAliases(reader: OntologyReader, id: string): Promise<string[]> {
  try {
    const { entity } = await reader.entity(id);
    return [entity.id, ...entity.aliases];
  } catch (error) {
    if (error instanceof ProblemError && error.code === "not_found") return [id];
    throw error;
  }
}

/** Takes a result's ID, or a unique start of it. */
export function findModelResult(store: Store, typed: string): ModelResult {
  const id = resolveId(store, typed, { kind: "model result", column: modelResults.id });
  return toModelResult(
    onlyMatch("model result", typed, store.db.select().from(modelResults).where(eq(modelResults.id, id)).all()),
  );
}
