import { countStep } from "../../base/memory/mod.ts";
import type { ManifestPackage } from "./manifest.ts";

export type Role = Pick<ManifestPackage, "dev" | "direct">;

/** The dependencies that the project itself declares. */
export interface DirectDependencies<Node> {
  runtime: Node[];
  dev: Node[];
}

/**
 * Works out each package's role from the dependency graph. It is for development when only development dependencies
 * lead to it.
 */
export function classifyRoles<Node>(
  wanted: DirectDependencies<Node>,
  getChildren: (node: Node) => Node[],
): (node: Node) => Role {
  const direct = new Set([...wanted.runtime, ...wanted.dev]);
  const isDev = new Map<Node, boolean>();
  for (const dev of [false, true]) {
    const pending: Node[] = [];
    const reach = (node: Node): void => {
      if (isDev.has(node)) return;
      isDev.set(node, dev);
      pending.push(node);
    };
    (dev ? wanted.dev : wanted.runtime).forEach(reach);
    for (const node of pending) {
      countStep();
      getChildren(node).forEach(reach);
    }
  }
  return (node) => ({ dev: isDev.get(node), direct: direct.size > 0 ? direct.has(node) : undefined });
}

export function groupPairs<Item>(pairs: Iterable<readonly [string, Item]>): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const [key, item] of pairs) {
    countStep();
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Many dependencies may each resolve to the same many packages, so a plain `flatMap` could be far larger than the file. */
export function flatMapDistinct<Item, Node>(items: Iterable<Item>, resolve: (item: Item) => Node[]): Node[] {
  const nodes = new Set<Node>();
  for (const item of items) for (const node of resolve(item)) nodes.add(node);
  return [...nodes];
}
