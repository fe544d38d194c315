import { checkCount } from "../../base/mod.ts";
import { type Lineage, ONTOLOGY_LIMITS, type RelationshipType } from "../../contracts/mod.ts";
import type { Context } from "../context.ts";
import { entitiesOf } from "./entities.ts";
import { findNode, type Node } from "./nodes.ts";
import { downstreamOf, except, UPSTREAM } from "./routes.ts";
import { type Edge, relationshipsOf, walk } from "./walk.ts";

const { hops, nodes, relationships } = ONTOLOGY_LIMITS.traversal;

export interface Streams {
  upstream: Node[];
  downstream: Node[];
  edges: Edge[];
  truncated: boolean;
}

/** What lies above and below a node now. The way down may take half of the bounds, and the way up the rest. */
export async function streamsOf(
  context: Context,
  root: Node,
  { depth, without }: { depth: number; without?: RelationshipType },
): Promise<Streams> {
  const validAt = context.now();
  const down = await walk(context, [root], {
    follow: except(downstreamOf(root.type), without),
    depth,
    validAt,
    maxNodes: nodes / 2,
    maxRelationships: relationships / 2,
  });
  const room = { maxNodes: nodes - down.nodes.length + 1, maxRelationships: relationships - down.edges.length };
  const up = await walk(context, [root], { follow: except(UPSTREAM, without), depth, validAt, ...room });
  const above = new Set(up.nodes.map((node) => node.n));
  return {
    upstream: up.nodes.slice(1),
    downstream: down.nodes.filter((node) => !above.has(node.n)),
    edges: [...up.edges, ...down.edges],
    truncated: up.truncated || down.truncated,
  };
}

export async function lineage(context: Context, id: string, query: { depth?: number } = {}): Promise<Lineage> {
  const depth = checkCount("depth", query.depth, { default: hops, max: hops });
  const root = await findNode(context, id);
  const { upstream, downstream, edges, truncated } = await streamsOf(context, root, { depth });
  return {
    root: root.id,
    upstream: await entitiesOf(context, upstream),
    downstream: await entitiesOf(context, downstream),
    relationships: relationshipsOf(context, edges),
    truncated,
  };
}
