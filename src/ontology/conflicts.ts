/** Lists and resolves conflicts, which are properties on which sources disagree. */
import { badParameter, ProblemError, parsePageRequest, toPage } from "../base/mod.ts";
import { type Conflict, type ConflictsPage, ONTOLOGY_LIMITS } from "../contracts/mod.ts";
import type { OntologyContext } from "./context.ts";
import { findNode, type Node } from "./read/nodes.ts";

type Row = Omit<Conflict, "claims" | "state"> & { claims: string };

const COLUMNS = "e.id AS entity_id, c.property, c.claims, c.resolved_to, c.resolved_by";
const MAX_PER_NODE = ONTOLOGY_LIMITS.page.max;
const LIST_SIZES = { default: ONTOLOGY_LIMITS.page.max, max: 10_000 };

// Both statements apply only to the exact claims that were read, in case a sync has changed them since.
const SAME_CONFLICT =
  "entity = (SELECT n FROM entities WHERE workspace = ?1 AND id = ?2) AND property = ?3 AND claims = ?4";
const RESOLVE = `UPDATE conflicts SET resolved_to = ?5, resolved_by = ?6 WHERE ${SAME_CONFLICT}`;
const RECORD_CHANGE = `
  INSERT INTO changes (entity, time, action, source, actor, before, after)
  SELECT entity, ?7, 'conflict_resolved', ?5, ?6, claims, json_object('property', property, 'source', ?5) FROM conflicts WHERE ${SAME_CONFLICT}`;

export interface ConflictsQuery {
  all?: boolean;
  limit?: number;
  cursor?: string;
}

export interface Resolution {
  property: string;
  /** The source whose value is right. */
  source: string;
  actor: string;
}

function toConflict(row: Row): Conflict {
  const claims = Object.entries(JSON.parse(row.claims)).map(([source, value]) => ({ source, value }));
  return { ...row, state: row.resolved_to === null ? "open" : "resolved", claims };
}

function readConflictRows({ sql, workspace }: OntologyContext, node: Node): Promise<Row[]> {
  return sql.query<Row>(
    `SELECT ${COLUMNS} FROM json_each(?2) j CROSS JOIN entities e ON e.n = j.value CROSS JOIN conflicts c ON c.entity = e.n
     WHERE e.workspace = ?1 LIMIT ${MAX_PER_NODE + 1}`,
    [workspace, JSON.stringify(node.members)],
  );
}

/** The open conflicts of a node, and whether it has more conflicts than were read. */
export async function readOpenConflicts(
  context: OntologyContext,
  node: Node,
): Promise<{ items: Conflict[]; truncated: boolean }> {
  const rows = await readConflictRows(context, node);
  const conflicts = rows.slice(0, MAX_PER_NODE).map(toConflict);
  return { items: conflicts.filter(({ state }) => state === "open"), truncated: rows.length > MAX_PER_NODE };
}

/** One page of the workspace's open conflicts. With `all`, the resolved ones are listed too. */
export async function listConflicts(
  { sql, workspace }: OntologyContext,
  query: ConflictsQuery = {},
): Promise<ConflictsPage> {
  const request = parsePageRequest<[entityId: string, property: string]>(query, "string string", LIST_SIZES);
  const rows = await sql.query<Row>(
    `SELECT ${COLUMNS} FROM conflicts c CROSS JOIN entities e ON e.n = c.entity
     WHERE e.workspace = ?1 AND (?2 OR c.resolved_to IS NULL) AND (e.id, c.property) > (?4, ?5)
     ORDER BY e.id, c.property LIMIT ?3`,
    [workspace, query.all ? 1 : 0, request.limit + 1, ...(request.after ?? ["", ""])],
  );
  return toPage(rows.map(toConflict), request, ({ entity_id, property }) => [entity_id, property]);
}

/** Shows one source's value from now on. The conflict opens again if any source changes its value. */
export async function resolveConflict(
  context: OntologyContext,
  id: string,
  { property, source, actor }: Resolution,
): Promise<Conflict> {
  const node = await findNode(context, id);
  const find = async (): Promise<Row | undefined> =>
    (await readConflictRows(context, node)).find((row) => row.property === property);
  const row = await find();
  if (!row) throw new ProblemError("not_found", "No sources disagree on that property of this entity");
  const sources = toConflict(row).claims.map((claim) => claim.source);
  if (!sources.includes(source)) throw badParameter("source", `Expected one of ${sources.join(", ")}`);
  const params = [context.workspace, row.entity_id, property, row.claims, source, actor];
  await context.sql.batch([
    { sql: RESOLVE, params },
    { sql: RECORD_CHANGE, params: [...params, context.now()] },
  ]);
  const after = await find();
  if (after?.resolved_to === source) return toConflict(after);
  throw new ProblemError("invalid_transition", "A source changed its value meanwhile. Look at the conflict again");
}
