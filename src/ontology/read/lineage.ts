import { checkCount } from "../../base/mod.ts";
import { type Lineage, ONTOLOGY_LIMITS } from "../../contracts/mod.ts";
import type { OntologyContext } from "../context.ts";
import { readEntities } from "./entities.ts";
import { findNode, type Node } from "./nodes.ts";
import { type Edge, toRelationships, walk } from "./walk.ts";
import { downstreamFilter, UPSTREAM } from "./walk-filters.ts";

const { hops, nodes, relationships } = ONTOLOGY_LIMITS.traversal;

interface LineageWalk {
  upstream: Node[];
  downstream: Node[];
  edges: Edge[];
  truncated: boolean;
}

/** What is upstream and downstream of a node now. Downstream may use half of the limits, and upstream gets the rest. */
async function walkLineage(context: OntologyContext, root: Node, depth: number): Promise<LineageWalk> {
  const validAt = context.now();
  const down = await walk(context, [root], {
    follow: downstreamFilter(root.type),
    depth,
    validAt,
    maxNodes: nodes / 2,
    maxRelationships: relationships / 2,
  });
  const remaining = { maxNodes: nodes - down.nodes.length + 1, maxRelationships: relationships - down.edges.length };
  const up = await walk(context, [root], { follow: UPSTREAM, depth, validAt, ...remaining });
  const above = new Set(up.nodes.map((node) => node.n));
  return {
    upstream: up.nodes.slice(1),
    downstream: down.nodes.filter((node) => !above.has(node.n)),
    edges: [...up.edges, ...down.edges],
    truncated: up.truncated || down.truncated,
  };
}

export async function lineage(context: OntologyContext, id: string, query: { depth?: number } = {}): Promise<Lineage> {
  const depth = checkCount("depth", query.depth, { default: hops, max: hops });
  const root = await findNode(context, id);
  const { upstream, downstream, edges, truncated } = await walkLineage(context, root, depth);
  return {
    root: root.id,
    upstream: await readEntities(context, upstream),
    downstream: await readEntities(context, downstream),
    relationships: toRelationships(context, edges),
    truncated,
  };
}
