/** An analyst's merges. They are claims like any source's, so they travel in a sync body and can be undone. */
import { formatTime, ProblemError } from "../base/mod.ts";
import { type MergeInput, SCHEMA_VERSION } from "../contracts/mod.ts";
import type { OntologyContext } from "./context.ts";
import { findRowAndNode } from "./read/nodes.ts";
import { planSync } from "./write/sync.ts";

export interface MergeOptions {
  actor: string;
  reason?: string;
}

export interface Merged {
  from: string;
  into: string;
}

async function readMerge(
  { sql }: OntologyContext,
  n: number,
): Promise<{ into: string | null; observed_at: number } | undefined> {
  const rows = await sql.query<{ into: string | null; observed_at: number }>(
    'SELECT (SELECT id FROM entities WHERE n = into_n) AS "into", observed_at FROM merges WHERE entity = ?1',
    [n],
  );
  return rows[0];
}

async function writeMerge(
  context: OntologyContext,
  merge: MergeInput,
  { actor, after = 0 }: { actor: string; after?: number },
): Promise<void> {
  const { sql, workspace } = context;
  const receivedAt = context.now();
  // The new claim must be later than the one that it replaces, whatever that source's clock said.
  const merges = [{ ...merge, observed_at: formatTime(Math.max(receivedAt, after + 1)) }];
  const body = {
    schema_version: SCHEMA_VERSION,
    workspace,
    source: "analyst",
    entities: [],
    relationships: [],
    merges,
  };
  await sql.batch(planSync(body, { workspace, receivedAt, actor }));
}

/** Merges an entity into another of its type. Its ID becomes an alias, and its records are shown with the other's. */
export async function merge(context: OntologyContext, ids: Merged, { actor, reason }: MergeOptions): Promise<Merged> {
  const [from, into] = [await findRowAndNode(context, ids.from), await findRowAndNode(context, ids.into)];
  if (from.node.n === into.node.n)
    throw new ProblemError("invalid_transition", "These two IDs already name the same entity");
  if (from.row.n !== from.node.n)
    throw new ProblemError("invalid_transition", `${from.row.id} is merged into ${from.node.id}. Undo that first`);
  const merged = { from: from.row.id, into: into.node.id };
  await writeMerge(
    context,
    { ...merged, reason },
    { actor, after: (await readMerge(context, from.row.n))?.observed_at },
  );
  return merged;
}

/** Undoes the merge of an entity, which gets all its own records back. */
export async function unmerge(context: OntologyContext, id: string, { actor, reason }: MergeOptions): Promise<Merged> {
  const { row } = await findRowAndNode(context, id);
  const current = await readMerge(context, row.n);
  if (!current?.into) throw new ProblemError("invalid_transition", `${row.id} is not merged into anything`);
  await writeMerge(context, { from: row.id, into: null, reason }, { actor, after: current.observed_at });
  return { from: row.id, into: current.into };
}
