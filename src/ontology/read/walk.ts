/**
 * A breadth-first walk over relationships. Each step's query stops at the walk's limits, so a hub costs no more than a
 * leaf.
 */

import { compareText, contentId } from "../../base/mod.ts";
import { type EntityType, ONTOLOGY_LIMITS, type Relationship, type RelationshipType } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { CLAIM_COLUMNS, type Claim, combineClaims, isValidAt, latestFirst } from "./claims.ts";
import { ENTITY_COLUMNS, type EntityRow, type Node, resolveNodes } from "./nodes.ts";

export interface WalkOptions {
  /** For a node of this type, the relationships to follow from it and to it. */
  follow(type: EntityType): { out: readonly RelationshipType[]; in: readonly RelationshipType[] };
  depth: number;
  /** Only nodes of these types are visited. */
  types?: readonly EntityType[];
  /** Only nodes from which such a relationship leads are visited. */
  having?: RelationshipType;
  /** Only relationships that are valid at this time are followed. */
  validAt?: number;
  /** The relationships that were last seen are kept. It sorts all of them, so a hub does cost more. */
  keepLatest?: boolean;
  maxNodes?: number;
  maxRelationships?: number;
}

export interface Edge {
  type: RelationshipType;
  from: Node;
  to: Node;
  claims: Claim[];
}

export interface Walk {
  /** The starting nodes, then the others by distance and ID. */
  nodes: Node[];
  edges: Edge[];
  truncated: boolean;
}

interface StepRow extends EntityRow, Claim {
  near: number;
  relationship: RelationshipType;
}

/**
 * The maximum rows for one step. It is above the limit on relationships, because several sources may claim each one.
 */
const MAX_ROWS = 4000;
/**
 * A walk costs three queries per hop plus these retries, so even all of a risk's walks fit D1's 50 queries per request.
 */
const MAX_RETRIES = 2;

type Side = "out" | "in";

interface StepResult {
  rows: StepRow[];
  /** There may be more. */
  truncated: boolean;
}

const NO_ROWS: StepResult = { rows: [], truncated: false };

function stepQuery(side: Side, { keepLatest }: WalkOptions): string {
  const [near, far] = side === "out" ? ["from_n", "to_n"] : ["to_n", "from_n"];
  return `
  SELECT j.value ->> 0 AS near, c.type AS relationship, ${ENTITY_COLUMNS}, ${CLAIM_COLUMNS}
  FROM json_each(?2) j CROSS JOIN relationships c ON c.${near} = j.value ->> 0 AND c.type = j.value ->> 1 CROSS JOIN entities e ON e.n = c.${far}
  WHERE e.workspace = ?1 AND NOT c.withdrawn
    AND (e.live OR e.merged_into IS NOT NULL OR EXISTS (SELECT 1 FROM entities m WHERE m.merged_into = e.n))
    AND (?3 IS NULL OR e.type IN (SELECT value FROM json_each(?3)))
    AND (?5 IS NULL OR EXISTS (SELECT 1 FROM relationships h WHERE h.from_n = e.n AND h.type = ?5 AND NOT h.withdrawn))
  ${keepLatest ? "ORDER BY c.last_seen DESC, e.n" : ""} LIMIT ?4`;
}

export async function walk(context: OntologyContext, start: readonly Node[], options: WalkOptions): Promise<Walk> {
  const { maxNodes = ONTOLOGY_LIMITS.traversal.nodes, maxRelationships = ONTOLOGY_LIMITS.traversal.relationships } =
    options;
  const nodes = new Map(start.map((node) => [node.n, node]));
  const edges = new Map<string, Edge>();
  let truncated = false;
  let retries = 0;

  /**
   * Reads only enough rows to fill the walk. Some may lead to nodes that are already known, so it may have to read
   * more.
   */
  async function read(sql: string, pairs: unknown[], wanted: number): Promise<StepResult> {
    const limit = retries < MAX_RETRIES ? Math.min(wanted, MAX_ROWS) : MAX_ROWS;
    const types = options.types ? JSON.stringify(options.types) : null;
    const values = [context.workspace, JSON.stringify(pairs), types, limit, options.having ?? null];
    const rows = await context.sql.query<StepRow>(sql, values);
    if (rows.length < limit) return { rows, truncated: false };
    const fills = new Set([...nodes.keys(), ...rows.map(({ n }) => n)]).size > maxNodes;
    if (fills || limit === MAX_ROWS) return { rows, truncated: true };
    retries++;
    return read(sql, pairs, limit * 3);
  }

  async function step(frontier: readonly Node[], side: Side): Promise<StepResult> {
    const pairs = frontier.flatMap((node) =>
      options.follow(node.type)[side].flatMap((type) => node.members.map((n) => [n, type])),
    );
    if (pairs.length === 0) return NO_ROWS;
    const remaining = Math.min(maxNodes - nodes.size, maxRelationships - edges.size);
    return read(stepQuery(side, options), pairs, frontier.length + remaining + 1);
  }

  /** The relationships on one side of the frontier, each with all of its claims. */
  function toEdges(rows: StepRow[], side: Side, known: ReadonlyMap<number, Node>): Edge[] {
    const found = new Map<string, Edge>();
    for (const row of rows) {
      const ends = [known.get(row.near), known.get(row.n)];
      const [from, to] = side === "out" ? ends : ends.reverse();
      if (!from || !to) continue;
      const key = `${from.n} ${row.relationship} ${to.n}`;
      const edge = found.get(key) ?? { type: row.relationship, from, to, claims: [] };
      edge.claims.push(row);
      found.set(key, edge);
    }
    const { validAt } = options;
    for (const edge of found.values()) edge.claims.sort(latestFirst);
    return [...found.values()].filter((edge) => validAt === undefined || isValidAt(edge.claims[0] as Claim, validAt));
  }

  let frontier = [...start];
  const order = [...start];
  for (let hop = 0; hop < options.depth && frontier.length > 0 && !truncated; hop++) {
    const reached: Node[] = [];
    const out = await step(frontier, "out");
    const sides = { out, in: out.truncated ? NO_ROWS : await step(frontier, "in") };
    const known = await resolveNodes(context, [...out.rows, ...sides.in.rows]);
    for (const node of frontier) for (const n of node.members) known.set(n, node);
    for (const side of ["out", "in"] as const) {
      if (truncated) break;
      truncated = sides[side].truncated;
      for (const edge of toEdges(sides[side].rows, side, known)) {
        const key = `${edge.from.n} ${edge.type} ${edge.to.n}`;
        const far = side === "out" ? edge.to : edge.from;
        if (edges.has(key)) continue;
        if (edges.size >= maxRelationships || (!nodes.has(far.n) && nodes.size >= maxNodes)) {
          truncated = true;
          continue;
        }
        edges.set(key, edge);
        if (!nodes.has(far.n)) reached.push(far);
        nodes.set(far.n, far);
      }
    }
    frontier = reached.sort((a, b) => compareText(a.id, b.id));
    order.push(...frontier);
  }
  return { nodes: order, edges: [...edges.values()], truncated };
}

/** The edges as relationships, in a fixed order. */
export function toRelationships(context: OntologyContext, edges: readonly Edge[]): Relationship[] {
  const now = context.now();
  const named = new Map(edges.map((edge) => [`${edge.from.id} ${edge.type} ${edge.to.id}`, edge]));
  return [...named]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, { type, from, to, claims }]) => ({
      id: `rel:svc:${contentId(name)}`,
      type,
      from: from.id,
      to: to.id,
      ...combineClaims(claims, context.workspace, now),
    }));
}
