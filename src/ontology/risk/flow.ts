/** Relationships that are already read, as a directed graph. */
import { RELATIONSHIPS, type RelationshipRule } from "../../contracts/mod.ts";
import type { Node } from "../read/nodes.ts";
import type { Edge } from "../read/walk.ts";

export interface Flow {
  /** The nodes that are one step downstream. */
  next(node: Node): Node[];
  previous(node: Node): Node[];
}

/** A node, and how the search came to it. */
export interface Visit {
  node: Node;
  from?: Visit;
}

/** Each node once, in the order of its first appearance. */
export function distinct(nodes: readonly Node[]): Node[] {
  return [...new Map(nodes.map((node) => [node.n, node])).values()];
}

export function toFlow(edges: readonly Edge[]): Flow {
  const steps = edges.map(({ type, from, to }) => {
    const rule: RelationshipRule = RELATIONSHIPS[type];
    return rule.downstream === "from" ? { up: to, down: from } : { up: from, down: to };
  });
  const leaving = Map.groupBy(steps, ({ up }) => up.n);
  const arriving = Map.groupBy(steps, ({ down }) => down.n);
  return {
    next: ({ n }) => leaving.get(n)?.map(({ down }) => down) ?? [],
    previous: ({ n }) => arriving.get(n)?.map(({ up }) => up) ?? [],
  };
}

/** Every node that can be reached, the start included, by its shortest route. */
export function search(start: Node, step: (node: Node) => Node[]): Map<Node["n"], Visit> {
  const visits = new Map<number, Visit>([[start.n, { node: start }]]);
  for (const from of visits.values()) {
    for (const node of step(from.node)) if (!visits.has(node.n)) visits.set(node.n, { node, from });
  }
  return visits;
}

/** The IDs from a search's start to this visit. */
export function routeTo({ node, from }: Visit): string[] {
  return [...(from ? routeTo(from) : []), node.id];
}
