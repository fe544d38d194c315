import type { OntologyContext } from "../context.ts";
import type { Node } from "../read/nodes.ts";
import type { Edge } from "../read/walk.ts";
import { ENOUGH_EVIDENCE } from "./factors.ts";

const REFERENCES = `
  SELECT e.n, (SELECT count(*) FROM (SELECT 1 FROM evidence_references r WHERE r.entity = e.n LIMIT ${ENOUGH_EVIDENCE})) AS total
  FROM json_each(?2) j CROSS JOIN entities e ON e.n = j.value WHERE e.workspace = ?1`;

/** How much evidence each node has: its references, or its evidence entities if those are more. */
export async function countEvidence(
  { sql, workspace }: OntologyContext,
  nodes: readonly Node[],
  edges: readonly Edge[],
): Promise<(node: Node) => number> {
  const members = JSON.stringify(nodes.flatMap((node) => node.members));
  const rows = await sql.query<{ n: number; total: number }>(REFERENCES, [workspace, members]);
  const references = new Map(rows.map(({ n, total }) => [n, total]));
  const linked = Map.groupBy(
    edges.filter(({ to }) => to.type === "evidence"),
    ({ from }) => from.n,
  );
  return (node) =>
    Math.max(
      node.members.reduce((sum, n) => sum + (references.get(n) ?? 0), 0),
      new Set(linked.get(node.n)?.map(({ to }) => to.n)).size,
    );
}
