/** Sources that disagree on a property, and choosing between them. */
import { badParameter, checkCount, ProblemError } from "../base/mod.ts";
import { type Conflict, ONTOLOGY_LIMITS } from "../contracts/mod.ts";
import type { OntologyContext } from "./context.ts";
import { findNode, type Node } from "./read/nodes.ts";

type Row = Omit<Conflict, "claims" | "state"> & { claims: string };

const COLUMNS = "e.id AS entity_id, c.property, c.claims, c.resolved_to, c.resolved_by";
const LIST_SIZES = { default: ONTOLOGY_LIMITS.page.max, max: 10_000 };

// Both hold the choice to the very disagreement that was seen, in case a sync has changed it since.
const SAME_CONFLICT =
  "entity = (SELECT n FROM entities WHERE workspace = ?1 AND id = ?2) AND property = ?3 AND claims = ?4";
const RESOLVE = `UPDATE conflicts SET resolved_to = ?5, resolved_by = ?6 WHERE ${SAME_CONFLICT}`;
const RECORD_CHANGE = `
  INSERT INTO changes (entity, time, action, source, actor, before, after)
  SELECT entity, ?7, 'conflict_resolved', ?5, ?6, claims, json_object('property', property, 'source', ?5) FROM conflicts WHERE ${SAME_CONFLICT}`;

export interface ConflictsQuery {
  all?: boolean;
  limit?: number;
  after?: Pick<Conflict, "entity_id" | "property">;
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
     WHERE e.workspace = ?1 LIMIT ${ONTOLOGY_LIMITS.page.max}`,
    [workspace, JSON.stringify(node.members)],
  );
}

/** The open conflicts of a node. */
export async function readOpenConflicts(context: OntologyContext, node: Node): Promise<Conflict[]> {
  return (await readConflictRows(context, node)).map(toConflict).filter(({ state }) => state === "open");
}

/** The workspace's open conflicts, or with `all` the resolved ones too. */
export async function listConflicts(
  { sql, workspace }: OntologyContext,
  query: ConflictsQuery = {},
): Promise<Conflict[]> {
  const rows = await sql.query<Row>(
    `SELECT ${COLUMNS} FROM conflicts c CROSS JOIN entities e ON e.n = c.entity
     WHERE e.workspace = ?1 AND (?2 OR c.resolved_to IS NULL) AND (e.id, c.property) > (?4, ?5)
     ORDER BY e.id, c.property LIMIT ?3`,
    [
      workspace,
      query.all ? 1 : 0,
      checkCount("limit", query.limit, LIST_SIZES),
      query.after?.entity_id ?? "",
      query.after?.property ?? "",
    ],
  );
  return rows.map(toConflict);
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
