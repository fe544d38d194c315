import type { ManifestPackage } from "./manifest.ts";

export type Role = Pick<ManifestPackage, "dev" | "direct">;

/** What the project asks for itself. */
export interface Wanted<Node> {
  runtime: Node[];
  dev: Node[];
}

/** Tells each node's role from the graph: it is for development when only development dependencies lead to it. */
export function rolesOf<Node>(wanted: Wanted<Node>, childrenOf: (node: Node) => Node[]): (node: Node) => Role {
  const direct = new Set([...wanted.runtime, ...wanted.dev]);
  const runtime = reach(wanted.runtime, childrenOf);
  const dev = reach(wanted.dev, childrenOf);
  return (node) => ({
    dev: runtime.has(node) ? false : dev.has(node) || undefined,
    direct: direct.size > 0 ? direct.has(node) : undefined,
  });
}

function reach<Node>(start: Node[], childrenOf: (node: Node) => Node[]): Set<Node> {
  const reached = new Set(start);
  for (const node of reached) for (const child of childrenOf(node)) reached.add(child);
  return reached;
}

export function groupPairs<Item>(pairs: Iterable<readonly [string, Item]>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const [key, item] of pairs) if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  return groups;
}
